// Portable IR to NVVM IR.
#ifndef CODEGEN_PTX_LOWER_H
#define CODEGEN_PTX_LOWER_H

#include "codegen/backend.h"

void ptx_lower(Build *build);

// Calls libdevice once for the sine and the cosine of one value.
void ptx_opt_sincos(Unit *unit);

// The part that has to wait until after optimisation.
void ptx_lower_atomics(Unit *unit);

#endif
