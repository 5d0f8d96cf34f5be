// Tells a debugger where a thread's indices and its block's shared variables are. To Clang they are
// globals, but here each thread of the system has its own.
#include "codegen/cpu/kernel.h"
#include "ir/debug_variables.h"

#include <llvm-c/DebugInfo.h>

// A breakpoint on a function's name goes on its first instruction with a line, or at its start if
// it branches before that. No variable has an address until the prologue's end.
static void end_prologue(const CpuKernel *kernel) {
  LLVMValueRef dispatch = LLVMGetBasicBlockTerminator(kernel->prologue);
  LLVMMetadataRef scope = LLVMGetSubprogram(kernel->step);
  if (scope && LLVMIsASwitchInst(dispatch)) {
    for (LLVMValueRef earlier = dispatch; earlier; earlier = LLVMGetPreviousInstruction(earlier)) {
      LLVMInstructionSetDebugLoc(earlier, NULL);
    }
    unsigned line = LLVMDISubprogramGetLine(scope);
    LLVMInstructionSetDebugLoc(
        dispatch, LLVMDIBuilderCreateDebugLocation(llvm_context(), line, 0, scope, NULL));
  }
}

void cpu_describe_variables(const CpuKernel *kernel) {
  static const struct {
    const char *name;
    size_t offset;
  } INDICES[] = {
      {"threadIdx", offsetof(Thread, thread_index)},
      {"blockIdx", offsetof(Thread, block_index)},
      {"blockDim", offsetof(Thread, block_size)},
      {"gridDim", offsetof(Thread, grid_size)},
  };
  LLVMValueRef before = LLVMGetBasicBlockTerminator(kernel->prologue);
  for (size_t i = 0; i < LENGTH(INDICES); i++) {
    llvm_describe_index(before, LLVMGetParam(kernel->step, 0), INDICES[i].offset, INDICES[i].name);
  }
  Reach reach = reach_of(kernel->step);
  uint64_t *offsets = NEW(uint64_t, reach.shared_variables.count);
  lay_out_shared(&reach, offsets);
  FOR_EACH (variable, reach.shared_variables) {
    llvm_describe_as_local(before, kernel->shared_memory, *offsets++, *variable);
  }
  llvm_keep_addresses_on_stack(kernel->step);
  end_prologue(kernel);
}
