// The step that builds the targets.
#ifndef DRIVER_EMIT_H
#define DRIVER_EMIT_H

#include "driver/compilation.h"

// Adds the main output, and those of --report and --save-temps.
bool emit_code(Compilation *compilation);

#endif
