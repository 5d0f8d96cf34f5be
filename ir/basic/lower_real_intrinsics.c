// Expands the intrinsics on floating point that basic IR lacks.
#include "ir/basic/passes.h"

static Value expand_fused(Value call, Value *arguments) {
  return emit_intrinsic("fma", LLVMTypeOf(call), arguments, 3);
}

// The rounding mode is always to nearest.
static Value expand_rint(Value call, Value *arguments) {
  return emit_intrinsic("rint", LLVMTypeOf(call), arguments, 1);
}

static Value expand_canonicalize(Value call, Value *arguments) {
  return emit_binary(LLVMFMul, arguments[0], real_like(call, 1));
}

static Value expand_to_integer(Value call, Value *arguments) {
  Value whole =
      EMIT_INTRINSIC(ends_with(intrinsic_of(call), "round") ? "round" : "rint", *arguments);
  return emit_intrinsic("fptosi.sat", LLVMTypeOf(call), &whole, 1);
}

// Unlike minnum and maxnum, these take -0 to be less than +0, and treat all NaNs alike.
static Value expand_extreme(Value call, Value *arguments) {
  Value x = arguments[0];
  Value y = arguments[1];
  bool is_minimum = starts_with(intrinsic_of(call), "minimum");
  Value x_bits = emit_bits(x);
  Value if_equal = emit_binary(is_minimum ? LLVMOr : LLVMAnd, x_bits, emit_bits(y));
  if_equal = emit_cast(LLVMBitCast, if_equal, LLVMTypeOf(x));
  Value result = emit_select(emit_compare_reals(LLVMRealOEQ, x, y), if_equal, y);
  result = emit_select(emit_compare_reals(is_minimum ? LLVMRealOLT : LLVMRealOGT, x, y), x, result);
  bool ignores_nan = ends_with(intrinsic_of(call), "num");
  return emit_select(emit_is_nan(ignores_nan ? y : x), x, result);
}

// Each class is a range of the bits of the magnitude.
static Value expand_class_test(Value call, Value *arguments) {
  enum { SIGNALLING = 0, QUIET = 1, NEGATIVE_INFINITY = 2, POSITIVE_INFINITY = 9 };
  LLVMTypeRef type = LLVMTypeOf(arguments[0]);
  int64_t normal = 1LL << fraction_bits(type);
  int64_t infinity = (2LL * exponent_bias(type) + 1) * normal;
  int64_t largest = infinity + (normal - 1);
  const struct {
    unsigned if_negative, if_positive; // bits of the mask
    int64_t least, greatest;
  } classes[] = {
      {SIGNALLING, SIGNALLING, infinity + 1, infinity + normal / 2 - 1},
      {QUIET, QUIET, infinity + normal / 2, largest},
      {NEGATIVE_INFINITY, POSITIVE_INFINITY, infinity, infinity},
      {NEGATIVE_INFINITY + 1, POSITIVE_INFINITY - 1, normal, infinity - 1},
      {NEGATIVE_INFINITY + 2, POSITIVE_INFINITY - 2, 1, normal - 1},
      {NEGATIVE_INFINITY + 3, POSITIVE_INFINITY - 3, 0, 0},
  };

  uint64_t mask = LLVMConstIntGetZExtValue(arguments[1]);
  Value bits = emit_bits(arguments[0]);
  Value result = LLVMConstNull(LLVMTypeOf(call));
  for (size_t i = 0; i < LENGTH(classes); i++) {
    bool negative = mask >> classes[i].if_negative & 1;
    bool positive = mask >> classes[i].if_positive & 1;
    if (!negative && !positive) {
      continue;
    }
    Value magnitude = negative && positive ? emit_with_constant(LLVMAnd, bits, largest) : bits;
    magnitude = positive ? magnitude : emit_binary(LLVMXor, bits, top_bit_like(bits));
    Value above = emit_with_constant(LLVMSub, magnitude, classes[i].least);
    result = emit_binary(
        LLVMOr, emit_compare_with(LLVMIntULE, above, classes[i].greatest - classes[i].least),
        result);
  }
  return result;
}

static Value expand(Value instruction) {
  static const Expansion EXPANSIONS[] = {
      {"fmuladd", expand_fused},         {"nearbyint", expand_rint},
      {"roundeven", expand_rint},        {"canonicalize", expand_canonicalize},
      {"lrint", expand_to_integer},      {"llrint", expand_to_integer},
      {"lround", expand_to_integer},     {"llround", expand_to_integer},
      {"minimum", expand_extreme},       {"maximum", expand_extreme},
      {"minimumnum", expand_extreme},    {"maximumnum", expand_extreme},
      {"is.fpclass", expand_class_test},
  };
  return expand_intrinsic(instruction, EXPANSIONS, LENGTH(EXPANSIONS));
}

void lower_real_intrinsics(Unit *unit) {
  rewrite_instructions(unit, expand);
}
