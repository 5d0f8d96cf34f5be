// Parts of a fat binary in words, for the programs. This folder uses the arena, and is no part of
// the runtime.
#ifndef FATBIN_WORDS_WORDS_H
#define FATBIN_WORDS_WORDS_H

#include "fatbin/fatbin.h"
#include "support/text.h"

// Each completes the sentence "it is taken if ...".
Strings conditions_in_words(const FatbinKernel *kernel, const FatbinVariant *variant);

// Such as "none" or "8 bytes stored, 16 loaded". Null if they are unknown.
const char *spills_in_words(const FatbinResources *resources);

// Without the dot. For an unknown format it is the format's name, whatever bytes that has.
const char *file_extension_of(const FatbinImage *image);

#endif
