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

static void place_variable(const CpuKernel *kernel, LLVMValueRef variable, uint64_t offset) {
  LLVMValueRef memory = kernel->shared_memory;
  llvm_expand_constant_users(variable);
  LLVMBuilderRef builder = build_before(LLVMGetNextInstruction(memory));
  LLVMValueRef address = build_byte_offset(builder, memory, constant_i64(offset));
  LLVMValueRef in_space = LLVMBuildAddrSpaceCast(builder, address, LLVMTypeOf(variable), "");
  replace_uses_in(kernel->step, variable, in_space);
}

void cpu_lower_shared(CpuKernel *kernel) {
  relax_shared_atomics(kernel);
  Reach reach = reach_of(kernel->step);
  uint64_t *offsets = NEW(uint64_t, reach.shared_variables.count);
  kernel->entry->shared_bytes = lay_out_shared(&reach, offsets);
  FOR_EACH (variable, reach.shared_variables) {
    place_variable(kernel, *variable, *offsets++);
  }
}
