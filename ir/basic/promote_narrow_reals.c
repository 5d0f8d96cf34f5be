// Computes with half and bfloat16 in float. A float has over twice their digits, so rounding twice
// is harmless for one operation on two of them. Elsewhere the first rounding is made to odd: an
// inexact result gets its last bit set, which keeps the second rounding from seeing a tie.
#include "ir/basic/passes.h"

#include <float.h>

static Value widen(Value x) {
  return is_16_bit_float(LLVMTypeOf(x)) ? emit_cast(LLVMFPExt, x, float_type()) : x;
}

static Value narrow(Value x, LLVMTypeRef type) {
  return is_16_bit_float(type) ? emit_cast(LLVMFPTrunc, x, type) : x;
}

static Value compute_in_float(Value instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  Values operands = inputs_of(instruction);
  FOR_EACH (operand, operands) {
    *operand = widen(*operand);
  }
  return narrow(emit_like(instruction, is_16_bit_float(type) ? float_type() : type, operands.items),
                type);
}

// `error` has the sign of the exact result minus `nearest`. With none, the result is `exact`.
static Value round_to_odd(Value nearest, Value error, Value exact) {
  Value bits = emit_bits(nearest);
  Value is_low = emit_compare_reals(LLVMRealOGT, error, real_like(error, 0));
  Value is_too_far = emit_compare(LLVMIntEQ, is_low, emit_compare_with(LLVMIntSLT, bits, 0));
  Value truncated = emit_binary(LLVMSub, bits, emit_resize(is_too_far, LLVMTypeOf(bits), false));
  Value odd = emit_cast(LLVMBitCast, emit_with_constant(LLVMOr, truncated, 1), float_type());
  return emit_select(emit_compare_reals(LLVMRealONE, error, real_like(error, 0)), odd, exact);
}

static Value narrow_double(Value x, LLVMTypeRef type) {
  Value nearest = emit_cast(LLVMFPTrunc, x, float_type());
  Value error = emit_binary(LLVMFSub, x, emit_cast(LLVMFPExt, nearest, LLVMTypeOf(x)));
  return narrow(round_to_odd(nearest, error, nearest), type);
}

// The product is exact, and Knuth's sum gives the error. A product of bfloat16 may leave the range
// of float, but then the sum is exact or far from a tie, and a float's own fma serves.
static Value expand_fma(Value call, Value *arguments) {
  Value x = widen(arguments[0]);
  Value y = widen(arguments[1]);
  Value z = widen(arguments[2]);
  Value product = emit_binary(LLVMFMul, x, y);
  Value sum = emit_binary(LLVMFAdd, product, z);
  Value from_z = emit_binary(LLVMFSub, sum, product);
  Value lost = emit_binary(LLVMFSub, product, emit_binary(LLVMFSub, sum, from_z));
  Value error = emit_binary(LLVMFAdd, lost, emit_binary(LLVMFSub, z, from_z));
  return narrow(round_to_odd(sum, error, EMIT_INTRINSIC("fma", x, y, z)), LLVMTypeOf(call));
}

static Value expand_unfused(Value call, Value *arguments) {
  (void)call;
  return emit_binary(LLVMFAdd, emit_binary(LLVMFMul, arguments[0], arguments[1]), arguments[2]);
}

// These three keep the other bits of a NaN.
static Value with_sign(Value x, Value sign_bits) {
  Value magnitude = emit_with_constant(LLVMAnd, emit_bits(x), INT16_MAX);
  Value sign = emit_with_constant(LLVMAnd, sign_bits, INT16_MIN);
  return emit_cast(LLVMBitCast, emit_binary(LLVMOr, magnitude, sign), LLVMTypeOf(x));
}

static Value expand_fabs(Value call, Value *arguments) {
  return with_sign(arguments[0], LLVMConstNull(integer_type(bits_of(call))));
}

static Value expand_copysign(Value call, Value *arguments) {
  (void)call;
  return with_sign(arguments[0], emit_bits(arguments[1]));
}

static Value promote_call(Value call) {
  static const Expansion EXPANSIONS[] = {
      {"fma", expand_fma},
      {"fmuladd", expand_unfused},
      {"fabs", expand_fabs},
      {"copysign", expand_copysign},
  };
  // A subnormal half is a normal float.
  if (!*intrinsic_of(call) || equal(intrinsic_of(call), "is.fpclass") ||
      LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind) {
    return NULL;
  }
  Value expanded = expand_intrinsic(call, EXPANSIONS, LENGTH(EXPANSIONS));
  return expanded ? expanded : compute_in_float(call);
}

static bool is_bfloat16(Value value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMBFloatTypeKind;
}

static Value promote(Value instruction) {
  if (!involves_type(instruction, is_16_bit_float) || operand_count(instruction) == 0) {
    return NULL;
  }
  LLVMTypeRef type = LLVMTypeOf(instruction);
  Value x = LLVMGetOperand(instruction, 0);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFCmp:
    return is_bfloat16(x) ? compute_in_float(instruction) : NULL;
  case LLVMFNeg:
    return is_bfloat16(x) ? with_sign(x, emit_not(emit_bits(x))) : NULL;
  case LLVMFPExt:
    return type == float_type() ? NULL : compute_in_float(instruction);
  case LLVMFPTrunc:
    return LLVMTypeOf(x) == float_type() ? NULL : narrow_double(x, type);
  case LLVMSIToFP:
  case LLVMUIToFP:
    // An integer that a float cannot hold is too large for a half anyway.
    if (is_bfloat16(instruction) && bits_of(x) > FLT_MANT_DIG) {
      round_integer_to_odd(instruction);
    }
    return compute_in_float(instruction);
  case LLVMFDiv:
  case LLVMFRem:
  case LLVMFPToSI:
  case LLVMFPToUI:
    return compute_in_float(instruction);
  case LLVMCall:
    return promote_call(instruction);
  default:
    return NULL;
  }
}

void promote_narrow_reals(Unit *unit) {
  rewrite_instructions(unit, promote);
}
