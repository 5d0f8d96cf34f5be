// Portable IR to NVVM IR.
#ifndef CODEGEN_PTX_LOWER_H
#define CODEGEN_PTX_LOWER_H

#include "codegen/backend.h"

void ptx_lower(Build *build);

// The part that has to wait until after optimisation.
void ptx_lower_atomics(Unit *unit);

#endif
