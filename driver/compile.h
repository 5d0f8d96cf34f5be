// The compilation of kernel files.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/options.h"

// Writes all outputs or none, and gives the exit status.
int compile(const Options *options);

#endif
