// Leaves only plain conversions between floating point and integers of up to 64 bits. Those to
// integers saturate even where the input did not ask, as libclc indexes tables with their results.
#include "ir/basic/passes.h"

static Value word_like(Value x) {
  return emit_resize(x, integer_type(WORD_BITS), false);
}

static Value to_wide_integer(Value x, LLVMTypeRef type) {
  unsigned fraction = fraction_bits(LLVMTypeOf(x));
  Value magnitude = EMIT_INTRINSIC("fabs", x);
  Value bits = word_like(emit_bits(magnitude));
  Value significand = emit_with_constant(LLVMAnd, bits, (1LL << fraction) - 1);
  significand = emit_resize(emit_with_constant(LLVMOr, significand, 1LL << fraction), type, false);
  Value shift = emit_with_constant(LLVMSub, emit_with_constant(LLVMLShr, bits, fraction),
                                   exponent_bias(LLVMTypeOf(x)) + fraction);
  Value if_large = emit_binary(LLVMShl, significand, emit_resize(shift, type, false));
  Value if_small = emit_resize(emit_cast(LLVMFPToUI, magnitude, LLVMTypeOf(bits)), type, false);
  Value whole = emit_select(emit_compare_with(LLVMIntSLT, shift, 0), if_small, if_large);
  Value negated = emit_negate(whole);
  return emit_select(emit_compare_reals(LLVMRealOLT, x, real_like(x, 0)), negated, whole);
}

// PTX gives 0 from a float to 32 bits, and otherwise only the top bit.
static Value result_for_nan(Value conversion) {
  unsigned bits = bits_of(conversion);
  bool is_top_bit =
      LLVMIsACallInst(conversion) && bits <= WORD_BITS &&
      (bits == WORD_BITS || LLVMTypeOf(LLVMGetOperand(conversion, 0)) != float_type());
  return is_top_bit ? top_bit_like(conversion) : integer_like(conversion, 0);
}

static Value to_integer(Value conversion) {
  Value x = LLVMGetOperand(conversion, 0);
  Value plain = bits_of(conversion) > WORD_BITS ? to_wide_integer(x, LLVMTypeOf(conversion))
                                                : build_plain_conversion(conversion);
  return emit_saturation(conversion, plain, result_for_nan(conversion));
}

// Converts the leading 64 bits, with the last set if any after them is, and then scales.
static Value from_wide_unsigned(Value x, LLVMTypeRef type) {
  Value zeros = word_like(EMIT_INTRINSIC("ctlz", x, LLVMConstNull(integer_type(1))));
  Value shift = emit_binary(LLVMSub, constant_i64(bits_of(x) - WORD_BITS), zeros);
  shift = EMIT_INTRINSIC("smax", shift, constant_i64(0));
  Value wide_shift = emit_resize(shift, LLVMTypeOf(x), false);
  Value kept = emit_binary(LLVMLShr, x, wide_shift);
  Value lost = word_like(emit_compare(LLVMIntNE, emit_binary(LLVMShl, kept, wide_shift), x));
  Value leading = emit_cast(LLVMUIToFP, emit_binary(LLVMOr, word_like(kept), lost), type);

  Value exponent = EMIT_INTRINSIC("umin", shift, constant_i64(exponent_bias(type)));
  exponent = emit_with_constant(LLVMAdd, exponent, exponent_bias(type));
  Value scale = emit_with_constant(LLVMShl, exponent, fraction_bits(type));
  scale = emit_cast(LLVMBitCast, emit_resize(scale, integer_type(bits_in(type)), false), type);
  return emit_binary(LLVMFMul, leading, scale);
}

static Value from_wide_signed(Value x, LLVMTypeRef type) {
  Value magnitude =
      from_wide_unsigned(EMIT_INTRINSIC("abs", x, LLVMConstNull(integer_type(1))), type);
  Value negated = LLVMBuildFNeg(the_builder(), magnitude, "");
  return emit_select(emit_compare_with(LLVMIntSLT, x, 0), negated, magnitude);
}

static void lower_conversion(Value instruction) {
  bool is_signed = LLVMIsASIToFPInst(instruction);
  if (converts_to_integer(instruction)) {
    build_before(instruction);
    replace_instruction(instruction, to_integer(instruction));
  } else if ((is_signed || LLVMIsAUIToFPInst(instruction)) &&
             bits_of(LLVMGetOperand(instruction, 0)) > WORD_BITS) {
    build_before(instruction);
    replace_instruction(instruction, (is_signed ? from_wide_signed : from_wide_unsigned)(
                                         LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction)));
  }
}

void lower_conversions(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      lower_conversion(instruction);
    }
  }
}
