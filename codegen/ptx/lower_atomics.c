// Fits atomics to PTX. This comes after optimisation, which may reveal what an address points to.
#include "codegen/machine.h"
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

#include <limits.h>

// PTX has no atomics on these, and no other thread can change them.
static bool is_private_or_constant(LLVMValueRef origin) {
  return is_stack_object(origin) || (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin));
}

static void set_scope(LLVMValueRef atomic, const char *scope) {
  LLVMSetAtomicSyncScopeID(atomic, sync_scope(scope));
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

// Null for what CUDA has no system-wide form of.
static const char *system_operation(LLVMValueRef update, unsigned bits) {
  static const char *const NAMES[] = {
      [LLVMAtomicRMWBinOpXchg] = "exch.b",   [LLVMAtomicRMWBinOpAdd] = "add.u",
      [LLVMAtomicRMWBinOpSub] = "add.u",     [LLVMAtomicRMWBinOpAnd] = "and.b",
      [LLVMAtomicRMWBinOpOr] = "or.b",       [LLVMAtomicRMWBinOpXor] = "xor.b",
      [LLVMAtomicRMWBinOpMax] = "max.s",     [LLVMAtomicRMWBinOpMin] = "min.s",
      [LLVMAtomicRMWBinOpUMax] = "max.u",    [LLVMAtomicRMWBinOpUMin] = "min.u",
      [LLVMAtomicRMWBinOpFAdd] = "add.f",    [LLVMAtomicRMWBinOpUIncWrap] = "inc.u",
      [LLVMAtomicRMWBinOpUDecWrap] = "dec.u"};
  size_t operation = LLVMGetAtomicRMWBinOp(update);
  return bits >= 32 && operation < LENGTH(NAMES) ? NAMES[operation] : NULL;
}

// It drops the scope of one too.
static void spell_out_system_scope(LLVMValueRef update) {
  unsigned bits = (unsigned)llvm_accessed_bytes(update) * CHAR_BIT;
  const char *operation = system_operation(update, bits);
  if (!operation) {
    return;
  }
  LLVMBuilderRef builder = build_before(update);
  LLVMValueRef value = LLVMBuildBitCast(builder, LLVMGetOperand(update, 1), integer_type(bits), "");
  LLVMValueRef arguments[] = {
      LLVMBuildPointerCast(builder, accessed_address(update), pointer_type(), ""),
      LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpSub ? LLVMBuildNeg(builder, value, "")
                                                             : value};
  LLVMTypeRef type = bits == 32 ? function_type("i", "pi") : function_type("l", "pl");
  const char *text = format("atom.sys.%s%u $0, [$1], $2;", operation, bits);
  const char *constraints = bits == 32 ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}";
  LLVMValueRef old = build_assembly(update, type, text, constraints, arguments);
  replace_instruction(update, LLVMBuildBitCast(builder, old, LLVMTypeOf(update), ""));
}

// LLVM's default scope takes in the host and other GPUs, which is slower than CUDA's. PTX has no
// scope smaller than a block.
static void lower_atomic(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  if (address && all_origins_are(address, is_private_or_constant)) {
    llvm_make_non_atomic(instruction);
    return;
  }
  hide_small_variable(instruction, "mov.b64 $0, $1;", "=l,l");
  const char *scope = LLVMIsAtomicSingleThread(instruction) ? "block" : "device";
  scope = LLVMGetAtomicSyncScopeID(instruction) == sync_scope(SYSTEM_SCOPE) ? "" : scope;
  set_scope(instruction, scope);
  if (LLVMIsAAtomicRMWInst(instruction)) {
    order_with_fences(instruction, scope);
    if (*scope == '\0') {
      spell_out_system_scope(instruction);
    }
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
