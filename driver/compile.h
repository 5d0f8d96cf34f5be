// The compilation of one kernel file.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/options.h"
#include "support/outputs.h"

// The files that compiling `input` writes, still empty: the main one, then the header and the
// dependency file if they are asked for.
Outputs plan_outputs(const Options *options, const char *input);

// Fills in those outputs, and writes nothing. Returns false after reporting errors.
bool compile(const Options *options, const char *input, const Outputs *outputs);

#endif
