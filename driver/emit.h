// The step that builds the targets.
#ifndef DRIVER_EMIT_H
#define DRIVER_EMIT_H

#include "driver/compilation.h"

// Adds the main output.
bool emit_code(Compilation *compilation);

#endif
