// Uses an i1 only as a truth value, which in some targets is not an integer and has no bits.
#include "ir/basic/passes.h"

static bool is_boolean(Value value) {
  return LLVMTypeOf(value) == integer_type(1);
}

static Value to_number(Value truth, LLVMTypeRef type, bool is_signed) {
  return emit_select(truth, is_signed ? LLVMConstAllOnes(type) : LLVMConstInt(type, 1, false),
                     LLVMConstNull(type));
}

static Value to_byte(Value truth, bool is_signed) {
  return to_number(truth, integer_type(BYTE_BITS), is_signed);
}

static Value lowest_bit(Value number) {
  return emit_compare_with(LLVMIntNE, emit_with_constant(LLVMAnd, number, 1), 0);
}

static Value compare(LLVMIntPredicate predicate, Value x, Value y) {
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
    return emit_binary(LLVMXor, x, predicate == LLVMIntEQ ? emit_not(y) : y);
  }
  Value x_byte = to_byte(x, predicate >= LLVMIntSGT);
  return emit_compare(predicate, x_byte, to_byte(y, predicate >= LLVMIntSGT));
}

static Value lower_boolean(Value instruction) {
  Value x = operand_count(instruction) > 0 ? LLVMGetOperand(instruction, 0) : NULL;
  if (!x || !(is_boolean(instruction) || is_boolean(x))) {
    return NULL;
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (opcode) {
  case LLVMLoad:
    return lowest_bit(emit_partial_load(instruction, 0, integer_type(BYTE_BITS)));
  case LLVMStore:
    return emit_partial_store(instruction, 0, to_byte(x, false));
  case LLVMZExt:
  case LLVMSExt:
    return to_number(x, type, opcode == LLVMSExt);
  case LLVMTrunc:
    return lowest_bit(x);
  case LLVMUIToFP:
  case LLVMSIToFP:
    return emit_select(x, LLVMConstReal(type, opcode == LLVMSIToFP ? -1 : 1), LLVMConstNull(type));
  case LLVMFPToUI:
  case LLVMFPToSI:
    return lowest_bit(emit_cast(opcode, x, integer_type(32)));
  case LLVMICmp:
    return is_boolean(x)
               ? compare(LLVMGetICmpPredicate(instruction), x, LLVMGetOperand(instruction, 1))
               : NULL;
  case LLVMAdd:
  case LLVMSub:
    return emit_binary(LLVMXor, x, LLVMGetOperand(instruction, 1));
  case LLVMMul:
    return emit_binary(LLVMAnd, x, LLVMGetOperand(instruction, 1));
  // One bit can only be shifted by 0, and divided by itself.
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMBitCast:
    return x;
  case LLVMURem:
  case LLVMSRem:
    return LLVMConstNull(type);
  default:
    return NULL;
  }
}

void lower_booleans(Unit *unit) {
  rewrite_instructions(unit, lower_boolean);
}
