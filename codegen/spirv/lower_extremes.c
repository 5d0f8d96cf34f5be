// Makes fmin and fmax of comparisons. Intel's runtime for CPUs crashes on a loop that reduces with
// either, and cannot link one that it has narrowed to half.
#include "codegen/spirv/passes.h"
#include "ir/emit.h"

static Value lower_extreme(Value call) {
  bool is_minimum = calls_intrinsic(call, "llvm.minnum.");
  if (!is_minimum && !calls_intrinsic(call, "llvm.maxnum.")) {
    return NULL;
  }
  Value x = LLVMGetOperand(call, 0);
  Value y = LLVMGetOperand(call, 1);
  Value wins = emit_compare_reals(is_minimum ? LLVMRealOLT : LLVMRealOGT, x, y);
  return emit_select(emit_binary(LLVMOr, wins, emit_is_nan(y)), x, y);
}

void spirv_lower_extremes(Unit *unit) {
  rewrite_instructions(unit, lower_extreme);
}
