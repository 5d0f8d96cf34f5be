// Writes the zero extension of a truncation as a mask. GlobalISel does so too, but LLVM's SPIR-V
// back end then gives the truncation that it makes the wrong type.
#include "ir/basic/passes.h"

static Value lower_mask(Value instruction) {
  Value kept = LLVMIsAZExtInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
  if (!kept || !LLVMIsATruncInst(kept)) {
    return NULL;
  }
  Value whole = emit_resize(LLVMGetOperand(kept, 0), LLVMTypeOf(instruction), false);
  return emit_with_constant(LLVMAnd, whole, (1LL << bits_of(kept)) - 1);
}

void lower_masks(Unit *unit) {
  rewrite_instructions(unit, lower_mask);
}
