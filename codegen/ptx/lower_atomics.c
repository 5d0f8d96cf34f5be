// Fits atomics to PTX. This comes after optimisation, which may reveal what an address points to.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

#include <string.h>

// PTX has no atomics on these, and no other thread can change them.
static bool is_private_or_constant(LLVMValueRef origin) {
  return is_stack_object(origin) || (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin));
}

static void set_scope(LLVMValueRef atomic, const char *scope) {
  LLVMSetAtomicSyncScopeID(atomic, LLVMGetSyncScopeID(llvm_context(), scope, strlen(scope)));
}

static void insert_fence(LLVMValueRef place, LLVMAtomicOrdering ordering, const char *scope) {
  set_scope(LLVMBuildFence(build_before(place), ordering, false, ""), scope);
}

// LLVM's code generator drops the ordering of a read-modify-write, though not of other atomics.
static void order_with_fences(LLVMValueRef update, const char *scope) {
  LLVMAtomicOrdering ordering = LLVMGetOrdering(update);
  bool is_sequential = ordering == LLVMAtomicOrderingSequentiallyConsistent;
  bool is_both = is_sequential || ordering == LLVMAtomicOrderingAcquireRelease;
  if (is_both || ordering == LLVMAtomicOrderingRelease) {
    insert_fence(update, is_sequential ? ordering : LLVMAtomicOrderingRelease, scope);
  }
  if (is_both || ordering == LLVMAtomicOrderingAcquire) {
    insert_fence(LLVMGetNextInstruction(update), LLVMAtomicOrderingAcquire, scope);
  }
  LLVMSetOrdering(update, LLVMAtomicOrderingMonotonic);
}

// LLVM's default scope takes in the host and other GPUs, which is slower than CUDA's. PTX has no
// scope smaller than a block.
static void lower_atomic(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  if (address && all_origins_are(address, is_private_or_constant)) {
    llvm_make_non_atomic(instruction);
    return;
  }
  const char *scope = LLVMIsAtomicSingleThread(instruction) ? "block" : "device";
  set_scope(instruction, scope);
  if (LLVMIsAAtomicRMWInst(instruction)) {
    order_with_fences(instruction, scope);
  }
}

void ptx_lower_atomics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (llvm_is_atomic(instruction)) {
        lower_atomic(instruction);
      }
    }
  }
}
