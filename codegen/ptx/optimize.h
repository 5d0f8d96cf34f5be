// The optimisation pipeline for NVIDIA GPUs.
#ifndef CODEGEN_PTX_OPTIMIZE_H
#define CODEGEN_PTX_OPTIMIZE_H

#include "codegen/backend.h"

// Adds the options of LLVM's that the pipeline relies on.
void ptx_add_tuning(const Settings *settings, Strings *llvm_options);

void ptx_optimize(Build *build);

#endif
