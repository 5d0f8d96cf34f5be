// Portable IR to NVVM IR.
#ifndef CODEGEN_PTX_LOWER_H
#define CODEGEN_PTX_LOWER_H

#include "codegen/backend.h"

void ptx_lower(Build *build);

// Calls libdevice once for the sine and the cosine of one value.
void ptx_opt_sincos(Unit *unit);

// Keep exact divisions and square roots under their guards, from the first to the second.
void ptx_hide_slow_arithmetic(Unit *unit);
void ptx_reveal_slow_arithmetic(Unit *unit);

// The part that has to wait until after optimisation.
void ptx_lower_atomics(Unit *unit);

#endif
