// Keeps each bfloat16, which by now is only moved and converted, as the top half of a float's bits.
#include "ir/basic/split.h"

enum { BITS = 16, NAN_BITS = 0x7fff };

static Values split_constant(Value constant) {
  return one_part(LLVMConstBitCast(constant, integer_type(BITS)));
}

static Value widen(Value bits) {
  Value wide = emit_resize(bits, integer_type(2 * BITS), false);
  return emit_cast(LLVMBitCast, emit_with_constant(LLVMShl, wide, BITS), float_type());
}

// Adding just under a half rounds to nearest, and adding the last kept bit too sends ties to even.
static Value narrow(Value x) {
  Value bits = emit_bits(x);
  Value last = emit_with_constant(LLVMAnd, emit_with_constant(LLVMLShr, bits, BITS), 1);
  Value sum = emit_binary(LLVMAdd, emit_with_constant(LLVMAdd, bits, (1 << (BITS - 1)) - 1), last);
  Value rounded = emit_resize(emit_with_constant(LLVMLShr, sum, BITS), integer_type(BITS), false);
  return emit_select(emit_is_nan(x), integer_like(rounded, NAN_BITS), rounded);
}

static Values split_instruction(Value instruction, const Values *inputs) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  Value x = inputs[0].items[0];
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    return one_part(emit_partial_load(instruction, 0, integer_type(BITS)));
  case LLVMStore:
    return one_part(emit_partial_store(instruction, 0, x));
  case LLVMBitCast:
    return one_part(emit_cast(LLVMBitCast, x, is_bfloat16_type(type) ? integer_type(BITS) : type));
  case LLVMFPExt:
    return one_part(widen(x));
  case LLVMFPTrunc:
    return one_part(narrow(x));
  default:
    return cannot_split(instruction);
  }
}

void split_bfloat16(Unit *unit) {
  split_values(unit, &(Splitting){is_bfloat16_type, split_constant, split_instruction});
}
