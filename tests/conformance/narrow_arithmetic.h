// Tests of arithmetic, comparisons and maths on a 16-bit floating-point type and its pairs. A
// Real has over twice the digits, so rounding to it first changes no sum, product or quotient.
#include "narrow.h"

// The numbers x and y have the values a and b, and the pairs are (x, y) and (y, x).
#define OPERANDS                                                                                   \
  Narrow x = sample(test, 0);                                                                      \
  Narrow y = sample(test, 1);                                                                      \
  Real a = value_of(x);                                                                            \
  Real b = value_of(y);                                                                            \
  [[maybe_unused]] Pair xy = MAKE_PAIR(x, y);                                                      \
  [[maybe_unused]] Pair yx = MAKE_PAIR(y, x)

#define CHECK_BINARY(single, paired, of_a_and_b, of_b_and_a)                                       \
  IS(single(x, y), of_a_and_b);                                                                    \
  PAIR_IS(paired(xy, yx), of_a_and_b, of_b_and_a)

TEST(arithmetic, SWEEP) {
  OPERANDS;
  CHECK_BINARY(__hadd, __hadd2, rounded(SUM(a, b)), rounded(SUM(b, a)));
  CHECK_BINARY(__hsub, __hsub2, rounded(DIFFERENCE(a, b)), rounded(DIFFERENCE(b, a)));
  CHECK_BINARY(__hmul, __hmul2, rounded(PRODUCT(a, b)), rounded(PRODUCT(b, a)));
  CHECK_BINARY(__hadd_rn, __hadd2_rn, rounded(SUM(a, b)), rounded(SUM(b, a)));
  CHECK_BINARY(__hsub_rn, __hsub2_rn, rounded(DIFFERENCE(a, b)), rounded(DIFFERENCE(b, a)));
  CHECK_BINARY(__hmul_rn, __hmul2_rn, rounded(PRODUCT(a, b)), rounded(PRODUCT(b, a)));
}

TEST(division, SWEEP) {
  OPERANDS;
  CHECK_BINARY(__hdiv, __h2div, rounded(QUOTIENT(a, b)), rounded(QUOTIENT(b, a)));
}

TEST(operators, SWEEP) {
  OPERANDS;
  IS(x + y, rounded(SUM(a, b)));
  IS(x * y, rounded(PRODUCT(a, b)));
  IS(x / y, rounded(QUOTIENT(a, b)));
  IS(-x, real_negate(a));
  SAME(x < y, LESS(a, b));
  SAME(x == y, EQUAL(a, b));
  PAIR_IS(xy - yx, rounded(DIFFERENCE(a, b)), rounded(DIFFERENCE(b, a)));
  PAIR_IS(xy / yx, rounded(QUOTIENT(a, b)), rounded(QUOTIENT(b, a)));
  xy *= yx;
  PAIR_IS(xy, rounded(PRODUCT(a, b)), rounded(PRODUCT(b, a)));
  x -= y;
  IS(x, rounded(DIFFERENCE(a, b)));
}

// C would let the first sum keep more digits.
TEST(each_operator_rounds) {
  Narrow large = NARROW(4096);
  IS(large + NARROW(1) - large, 0.0);
}

static __device__ __noinline__ Real saturated(Real exact) {
  if (LESS(1.0, exact)) {
    return real_of(1.0);
  }
  return LESS(0.0, exact) ? rounded(exact) : real_of(0.0);
}

// CUDA does not say which zero a negative zero becomes.
#define SATURATES(got, exact) EXACTLY(SUM(value_of(got), 0.0), saturated(exact))

TEST(saturation, SWEEP) {
  OPERANDS;
  SATURATES(__hadd_sat(x, y), SUM(a, b));
  SATURATES(__hsub_sat(x, y), DIFFERENCE(a, b));
  SATURATES(__hmul_sat(x, y), PRODUCT(a, b));
  SATURATES(__hfma_sat(x, y, NARROW(0)), PRODUCT(a, b));
  SATURATES(__hadd2_sat(xy, yx).x, SUM(a, b));
  SATURATES(__hsub2_sat(xy, yx).y, DIFFERENCE(b, a));
  SATURATES(__hmul2_sat(xy, yx).x, PRODUCT(a, b));
  SATURATES(__hfma2_sat(xy, PAIR(1, 1), yx).y, SUM(b, a));
}

// With these exponents, a Real holds the exact result.
TEST(fused, SWEEP) {
  int precision = limits_of(FORMAT).precision;
  float a = sample_float(test, 0, precision, -4, 4);
  float b = sample_float(test, 1, precision, -4, 4);
  float c = sample_float(test, 2, precision, -14, 14);
  Real exact = SUM(PRODUCT(a, b), c);
  IS(__hfma(NARROW(a), NARROW(b), NARROW(c)), rounded(exact));
  PAIR_IS(__hfma2(PAIR(a, -a), PAIR(b, b), PAIR(c, c)), rounded(exact),
          rounded(DIFFERENCE(c, PRODUCT(a, b))));
  IS(__hfma_relu(NARROW(a), NARROW(b), NARROW(c)),
     LESS(0.0, exact) ? rounded(exact) : real_of(0.0));
}

// The product is a tie, which an addend too small to change a float must break.
TEST(fused_rounds_once) {
  float step = float_of(power_of_two(1 - limits_of(FORMAT).precision));
  Narrow x = NARROW(1024 * (1 + step));
  IS(__hfma(x, NARROW(1.5F), NARROW(-0x1p-24F)), 1024 * (1.5F + step));
  PAIR_IS(__hfma2(BOTH_HALVES(x), PAIR(1.5F, 1.5F), PAIR(-0x1p-24F, 0)), 1024 * (1.5F + step),
          1024 * (1.5F + 2 * step));
}

TEST(rectified_and_complex) {
  PAIR_IS(__hfma2_relu(PAIR(2, 2), PAIR(3, -3), PAIR(1, 1)), 7, 0.0);
  IS(__hfma_relu(NARROW(NAN), NARROW(1), NARROW(1)), NAN);
  PAIR_IS(__hcmadd(PAIR(1, 2), PAIR(3, 4), PAIR(0.5F, -1)), -4.5, 9);
}

TEST(signs_and_classes, SWEEP) {
  OPERANDS;
  IS(__hneg(x), real_negate(a));
  IS(__habs(x), real_abs(a));
  PAIR_IS(__hneg2(xy), real_negate(a), real_negate(b));
  PAIR_IS(__habs2(xy), real_abs(a), real_abs(b));
  SAME(__hisnan(x), is_nan(a));
  SAME(__hisinf(x), EQUAL(a, INFINITY) - EQUAL(a, -INFINITY));
  PAIR_IS(__hisnan2(xy), is_nan(a), is_nan(b));
}

// Ignores a NaN, and puts -0 below +0.
static __device__ Real larger(Real a, Real b) {
  if (EQUAL(a, b)) {
    return has_sign(a) ? b : a;
  }
  return LESS(b, a) || is_nan(b) ? a : b;
}

TEST(minimum_and_maximum, SWEEP) {
  OPERANDS;
  Real most = larger(a, b);
  Real least = real_negate(larger(real_negate(a), real_negate(b)));
  CHECK_BINARY(__hmax, __hmax2, most, most);
  CHECK_BINARY(__hmin, __hmin2, least, least);
#ifdef __GPUCC__
  static_assert(sizeof max(x, 0) == sizeof x && sizeof min(1.0F, x) == sizeof(float));
  IS(max(x, y), most);
  IS(min(x, y), least);
  IS(max(x, 1), larger(a, real_of(1)));
#endif
  if (is_nan(a) || is_nan(b)) {
    most = least = real_of(NAN);
  }
  CHECK_BINARY(__hmax_nan, __hmax2_nan, most, most);
  CHECK_BINARY(__hmin_nan, __hmin2_nan, least, least);
}

#define CHECK_COMPARISON(name, of_a_and_b, of_b_and_a)                                             \
  SAME(__h##name(x, y), of_a_and_b);                                                               \
  PAIR_IS(__h##name##2(xy, yx), of_a_and_b, of_b_and_a);                                           \
  SAME(__h##name##2_mask(xy, yx), (of_a_and_b) * 0xffffU + (of_b_and_a) * 0xffff0000U);            \
  SAME(__hb##name##2(xy, yx), (of_a_and_b) && (of_b_and_a));                                       \
  SAME(__hb##name##2(BOTH_HALVES(x), BOTH_HALVES(y)), of_a_and_b)

#define COMPARED_OPERANDS                                                                          \
  OPERANDS;                                                                                        \
  bool is_less = LESS(a, b);                                                                       \
  bool is_equal = EQUAL(a, b);                                                                     \
  bool is_greater = LESS(b, a)

TEST(ordered_comparisons, SWEEP) {
  COMPARED_OPERANDS;
  CHECK_COMPARISON(eq, is_equal, is_equal);
  CHECK_COMPARISON(ne, is_less | is_greater, is_less | is_greater);
  CHECK_COMPARISON(lt, is_less, is_greater);
  CHECK_COMPARISON(le, is_less | is_equal, is_greater | is_equal);
  CHECK_COMPARISON(gt, is_greater, is_less);
  CHECK_COMPARISON(ge, is_greater | is_equal, is_less | is_equal);
}

TEST(unordered_comparisons, SWEEP) {
  COMPARED_OPERANDS;
  CHECK_COMPARISON(equ, !(is_less | is_greater), !(is_less | is_greater));
  CHECK_COMPARISON(neu, !is_equal, !is_equal);
  CHECK_COMPARISON(ltu, !(is_greater | is_equal), !(is_less | is_equal));
  CHECK_COMPARISON(leu, !is_greater, !is_less);
  CHECK_COMPARISON(gtu, !(is_less | is_equal), !(is_greater | is_equal));
  CHECK_COMPARISON(geu, !is_less, !is_greater);
}

#define CHECK_WHOLE(name, mode)                                                                    \
  IS(h##name(x), round_real(a, INTEGRAL, mode));                                                   \
  PAIR_IS(h2##name(xy), round_real(a, INTEGRAL, mode), round_real(b, INTEGRAL, mode))

TEST(rounding_to_whole_numbers, SWEEP) {
  OPERANDS;
  CHECK_WHOLE(rint, NEAREST);
  CHECK_WHOLE(trunc, TOWARDS_ZERO);
  CHECK_WHOLE(ceil, UP);
  CHECK_WHOLE(floor, DOWN);
}

// Within one unit in the last place, of the values at 0.75 and 2.5.
#define CHECK_MATHS(name, low, high)                                                               \
  do {                                                                                             \
    Real unit = power_of_two(1 - limits_of(FORMAT).precision);                                     \
    WITHIN(real_abs(PRODUCT(low, unit)), value_of(h##name(NARROW(0.75F))), low);                   \
    WITHIN(real_abs(PRODUCT(low, unit)), value_of(h2##name(PAIR(0.75F, 2.5F)).x), low);            \
    WITHIN(real_abs(PRODUCT(high, unit)), value_of(h2##name(PAIR(0.75F, 2.5F)).y), high);          \
  } while (0)

TEST(maths) {
  CHECK_MATHS(sqrt, 0.866025, 1.581139);
  CHECK_MATHS(rsqrt, 1.154701, 0.632456);
  CHECK_MATHS(rcp, 1.333333, 0.4);
  CHECK_MATHS(exp, 2.117000, 12.182494);
  CHECK_MATHS(exp2, 1.681793, 5.656854);
  CHECK_MATHS(exp10, 5.623413, 316.227766);
  CHECK_MATHS(log, -0.287682, 0.916291);
  CHECK_MATHS(log2, -0.415037, 1.321928);
  CHECK_MATHS(log10, -0.124939, 0.397940);
  CHECK_MATHS(sin, 0.681639, 0.598472);
  CHECK_MATHS(cos, 0.731689, -0.801144);
  CHECK_MATHS(tanh, 0.635149, 0.986614);
}

TEST(maths_at_the_limits) {
  IS(hsqrt(NARROW(-1)), NAN);
  IS(hrcp(NARROW(-0.0F)), -INFINITY);
  IS(hlog(NARROW(0)), -INFINITY);
  IS(hexp(NARROW(100)), INFINITY);
  IS(hexp(NARROW(-INFINITY)), 0.0);
  IS(hexp2(NARROW(-20)), 0x1p-20);
}
