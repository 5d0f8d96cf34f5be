// Shorter forms of operations that PTX lacks, and that LLVM's code generator would expand.
#include "codegen/ptx/passes.h"
#include "ir/emit.h"

enum { REGISTER_BITS = 32 };

static bool is_narrow(LLVMTypeRef type) {
  return is_integer(type) && bits_in(type) < REGISTER_BITS;
}

// A sum that is rounded towards zero cannot reach the next integer too soon.
static Value emit_round(Value x) {
  Value half = EMIT_INTRINSIC("copysign", real_like(x, 0.5), x);
  const char *add = is_double(LLVMTypeOf(x)) ? "nvvm.add.rz.d" : "nvvm.add.rz.f";
  return EMIT_INTRINSIC("trunc", EMIT_INTRINSIC(add, x, half));
}

// LLVM makes these from a clamp, and would undo them with tests of the signs.
static Value emit_clamped(Value call, LLVMOpcode opcode) {
  int64_t bound = INT64_C(1) << (bits_of(call) - 1);
  Value x = emit_resize(LLVMGetOperand(call, 0), integer_type(REGISTER_BITS), true);
  Value y = emit_resize(LLVMGetOperand(call, 1), integer_type(REGISTER_BITS), true);
  Value result = EMIT_INTRINSIC("smax", emit_binary(opcode, x, y), integer_like(x, -bound));
  result = EMIT_INTRINSIC("smin", result, integer_like(x, bound - 1));
  return emit_resize(result, LLVMTypeOf(call), true);
}

static bool is_extended(Value value) {
  return LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

// LLVM would take the distance of two bytes or shorts in 16 bits, as the larger less the smaller.
static bool is_narrow_difference(Value value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMSub &&
         LLVMTypeOf(value) == integer_type(REGISTER_BITS) && LLVMGetNSW(value) &&
         is_extended(LLVMGetOperand(value, 0)) && is_extended(LLVMGetOperand(value, 1));
}

static Value emit_distance(Value difference) {
  return EMIT_INTRINSIC("nvvm.sad.i", LLVMGetOperand(difference, 0), LLVMGetOperand(difference, 1),
                        constant_i32(0));
}

static bool divides_signed(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMSDiv || opcode == LLVMSRem;
}

// In 16 bits, a division by a variable is a subroutine.
static bool is_narrow_division(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return (divides_signed(instruction) || opcode == LLVMUDiv || opcode == LLVMURem) &&
         is_narrow(LLVMTypeOf(instruction)) && !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
}

static Value emit_wide_division(Value division) {
  bool is_signed = divides_signed(division);
  Value x = emit_resize(LLVMGetOperand(division, 0), integer_type(REGISTER_BITS), is_signed);
  Value y = emit_resize(LLVMGetOperand(division, 1), integer_type(REGISTER_BITS), is_signed);
  Value wide = emit_binary(LLVMGetInstructionOpcode(division), x, y);
  return emit_resize(wide, LLVMTypeOf(division), is_signed);
}

static Value choose(Value instruction) {
  const char *name = intrinsic_of(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (equal(name, "round") && (type == float_type() || is_double(type))) {
    return emit_round(LLVMGetOperand(instruction, 0));
  }
  if ((equal(name, "sadd.sat") || equal(name, "ssub.sat")) && is_narrow(type)) {
    return emit_clamped(instruction, equal(name, "sadd.sat") ? LLVMAdd : LLVMSub);
  }
  if (equal(name, "abs") && is_narrow_difference(LLVMGetOperand(instruction, 0))) {
    return emit_distance(LLVMGetOperand(instruction, 0));
  }
  return is_narrow_division(instruction) ? emit_wide_division(instruction) : NULL;
}

void ptx_choose_instructions(Unit *unit) {
  rewrite_instructions(unit, choose);
}
