// Shared memory is a buffer that the runtime lends to each worker.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

// One thread of the system runs a whole block, and never switches lanes inside an operation.
static void relax_shared_atomics(CpuKernel *kernel) {
  FOR_EACH_INSTRUCTION (instruction, kernel->step) {
    LLVMValueRef address = accessed_address(instruction);
    kernel->has_atomics |= llvm_is_atomic(instruction);
    if (llvm_is_atomic(instruction) && address && all_origins_are(address, is_shared_variable)) {
      llvm_make_non_atomic(instruction);
    }
  }
}

void cpu_lower_shared(CpuKernel *kernel) {
  relax_shared_atomics(kernel);
  kernel->entry->shared_bytes = place_shared_variables(kernel->step, kernel->shared_memory);
}
