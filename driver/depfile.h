// Dependency files for make and ninja.
#ifndef DRIVER_DEPFILE_H
#define DRIVER_DEPFILE_H

#include "driver/options.h"

const char *quote_for_make(const char *path);

// Returns false after reporting an error.
bool print_depfile(Text *text, const DepfileOptions *options, const char *output,
                   const Strings *inputs, const Strings *headers);

#endif
