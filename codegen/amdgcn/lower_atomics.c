// Gives atomics CUDA's scopes, and tells LLVM where the hardware's own instructions serve.
#include "codegen/amdgcn/passes.h"
#include "ir/bridge.h"
#include "ir/builtins.h"

static void add_marker(LLVMValueRef instruction, const char *name) {
  LLVMSetMetadata(instruction, metadata_kind(name), metadata_list(NULL, 0));
}

// Without these, LLVM makes a loop of most operations, in case the address is the host's or another
// GPU's. That is what the system's scope is for. CUDA's atomicAdd flushes subnormal floats too.
static void assume_device_memory(LLVMValueRef update) {
  add_marker(update, "amdgpu.no.fine.grained.memory");
  add_marker(update, "amdgpu.no.remote.memory");
  if (LLVMGetTypeKind(LLVMTypeOf(update)) == LLVMFloatTypeKind) {
    add_marker(update, "amdgpu.ignore.denormal.mode");
  }
}

// Where a kernel has not itself stored to an address, LLVM may read it through the scalar cache,
// which no fence empties. It takes this statement for a store to any address.
static void forbid_scalar_loads_after(LLVMValueRef instruction) {
  build_assembly(LLVMGetNextInstruction(instruction), function_type("v", ""), "", "~{memory}",
                 NULL);
}

// LLVM's default scope is the system's.
static void lower_atomic(LLVMValueRef atomic) {
  bool is_system_wide = LLVMGetAtomicSyncScopeID(atomic) == sync_scope(SYSTEM_SCOPE);
  if (LLVMIsAFenceInst(atomic) && LLVMIsAtomicSingleThread(atomic)) {
    return;
  }
  LLVMSetAtomicSyncScopeID(atomic, sync_scope(is_system_wide ? "" : "agent"));
  if (LLVMIsAAtomicRMWInst(atomic) && !is_system_wide) {
    assume_device_memory(atomic);
  }
  if (!llvm_is_relaxed(atomic)) {
    forbid_scalar_loads_after(atomic);
  }
}

// C has no atomics on vectors, so these two cannot be in a library.
static void lower_pair_addition(LLVMValueRef call, LLVMTypeRef element) {
  LLVMBuilderRef builder = build_before(call);
  LLVMValueRef pair =
      LLVMBuildBitCast(builder, LLVMGetOperand(call, 1), LLVMVectorType(element, 2), "");
  LLVMValueRef old = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpFAdd, LLVMGetOperand(call, 0),
                                        pair, LLVMAtomicOrderingMonotonic, false);
  replace_instruction(call, LLVMBuildBitCast(builder, old, LLVMTypeOf(call), ""));
  lower_atomic(old);
}

void amdgcn_lower_atomics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_function(instruction, BUILTIN_PREFIX "add_half_pair")) {
        lower_pair_addition(instruction, LLVMHalfTypeInContext(llvm_context()));
      } else if (calls_function(instruction, BUILTIN_PREFIX "add_bfloat16_pair")) {
        lower_pair_addition(instruction, LLVMBFloatTypeInContext(llvm_context()));
      } else if (llvm_is_atomic(instruction)) {
        lower_atomic(instruction);
      }
    }
  }
}
