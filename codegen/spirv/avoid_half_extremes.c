// Intel's runtime for CPUs narrows fmin and fmax to half where their result becomes one, and then
// cannot link them. Basic IR makes their stricter forms of comparisons, which it leaves alone.
#include "codegen/spirv/passes.h"
#include "ir/emit.h"

static bool is_half(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

static bool is_extreme(Value instruction) {
  return calls_intrinsic(instruction, "llvm.minnum.") ||
         calls_intrinsic(instruction, "llvm.maxnum.");
}

static bool becomes_half(Value extreme) {
  Value user = only_user(extreme);
  return involves_type(extreme, is_half) ||
         (user && (is_extreme(user) ? becomes_half(user) : involves_type(user, is_half)));
}

static Value make_strict(Value call) {
  if (!is_extreme(call) || !becomes_half(call)) {
    return NULL;
  }
  return EMIT_INTRINSIC(calls_intrinsic(call, "llvm.minnum.") ? "minimumnum" : "maximumnum",
                        LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
}

void spirv_avoid_half_extremes(Unit *unit) {
  rewrite_instructions(unit, make_strict);
}
