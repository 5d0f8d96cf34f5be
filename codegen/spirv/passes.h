// The stages of the SPIR-V back end, in the order in which they run.
#ifndef CODEGEN_SPIRV_PASSES_H
#define CODEGEN_SPIRV_PASSES_H

#include "codegen/backend.h"

// Entry points have prefixes, because a driver's compiler has its own `dot`, `barrier` and `main`.
#define KERNEL_PREFIX "gpucc_kernel_"
#define LOCKSTEP_PREFIX "gpucc_lockstep_"

// An entry point asks for this alignment of its shared memory, and pads for a larger one. A driver
// that ignores the request is taken to give as much, since the block is the kernel's only one.
enum { SHARED_PARAMETER = 0, SHARED_ALIGNMENT = 16 };

// Gives the kernels the parameters of fatbin/spirv_image.h.
void spirv_lower_entries(Build *build);

// Makes kernels take turns where they must, and adds the forms for SPIRV_LOCKSTEP to the entries.
void spirv_lower_waits(Build *build);

// A part of that.
void spirv_hide_uniform_loads(LLVMValueRef kernel);

// After that, and with the builtins linked.
void spirv_refuse_large_shared_memory(Build *build);

// Connects the builtins and the shared variables to the kernels' parameters.
void spirv_bind_launch(Build *build);

// Replaces atomics and fences with calls that LLVM turns into SPIR-V's instructions.
void spirv_lower_atomics(Unit *unit);

// This takes basic IR.
void spirv_shape_stack_objects(Unit *unit);

// Basic IR to what LLVM's SPIR-V code generator expects. The unit gets that generator's machine.
void spirv_finish(Build *build);

#endif
