// A place is where an instruction comes from: a line of the user's, and the calls that it was
// inlined through. Lines of gpucc's own headers are left out, so their code belongs to the line
// that calls.
#ifndef DRIVER_REPORT_PLACES_H
#define DRIVER_REPORT_PLACES_H

#include "driver/compilation.h"

// Replaces a module's debug information, so that an instruction's line is the number of its place,
// or 0. A code generator then carries the whole place along. Gives the members `files` and `places`
// of an object of JSON.
const char *number_places(const Compilation *compilation, LLVMModuleRef module);

#endif
