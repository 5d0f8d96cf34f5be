// What --save-temps keeps. Each function adds files, and one that returns false has reported why.
#ifndef DRIVER_SAVE_TEMPS_H
#define DRIVER_SAVE_TEMPS_H

#include "driver/compilation.h"

bool save_portable_ir(Compilation *compilation);

// A target's optimised IR and its assembly, before its code is made, and its images afterwards.
bool save_listings(Outputs *files, const Options *options, Build *build);
void save_images(Outputs *files, const Options *options, const Build *build);

// The fat binary and the launchers, unless the output is one of them.
void save_host_files(Compilation *compilation, const Text *fatbin);

#endif
