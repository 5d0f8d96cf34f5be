// A GPU's fmin and fmax take -0 to be less than +0, so LLVM feels free to swap their operands. But
// its code for x86 picks a zero by its place, and so variants would disagree about the sign.
#include "codegen/cpu/kernel.h"
#include "ir/emit.h"

// LLVM's code for these does order zeros.
static const char *ordered_form(const char *name) {
  if (equal(name, "minnum") || equal(name, "vector.reduce.fmin")) {
    return "minimumnum";
  }
  return equal(name, "maxnum") || equal(name, "vector.reduce.fmax") ? "maximumnum" : NULL;
}

static Value emit_reduction(const char *name, Value vector) {
  Value result = NULL;
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
    Value element = LLVMBuildExtractElement(the_builder(), vector, constant_i32(i), "");
    result = result ? EMIT_INTRINSIC(name, result, element) : element;
  }
  return result;
}

static Value order(Value call) {
  const char *name = ordered_form(intrinsic_of(call));
  if (!name || (LLVMGetFastMathFlags(call) & LLVMFastMathNoSignedZeros)) {
    return NULL;
  }
  return LLVMGetNumArgOperands(call) == 1
             ? emit_reduction(name, LLVMGetOperand(call, 0))
             : EMIT_INTRINSIC(name, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
}

void cpu_order_zeros(Unit *unit) {
  rewrite_instructions(unit, order);
}
