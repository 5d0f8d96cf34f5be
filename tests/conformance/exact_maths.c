// Floating-point operators, and the functions of <math.h> whose results C defines exactly.
#include "maths.h"

#define SWEEP .blocks = 16, .threads = 128

// A double has over twice a float's digits, so rounding to it first changes none of these.
TEST(operators_round_correctly, SWEEP) {
  float x = sample_float(test, 0, 24, -145, 127);
  float y = sample_float(test, 1, 24, -145, 127);
  EXACTLY(x * y, round_real(PRODUCT(x, y), BINARY32, NEAREST));
  EXACTLY(x / y, round_real(QUOTIENT(x, y), BINARY32, NEAREST));
  EXACTLY(sqrtf(x), round_real(ROOT(x), BINARY32, NEAREST));
}

TEST(subnormals_are_kept) {
  EXACTLY(FLOAT(0x1p-126F) - FLOAT(0x1.8p-127F), 0x1p-128);
  EXACTLY(FLOAT(0x1p-149F) * 3, 0x1.8p-148);
  HOLDS(FLOAT(0x1p-149F) > 0);
}

TEST(subnormals_are_kept_with_doubles) {
  EXACTLY(DOUBLE(0x1p-1022) / 0x1p52, 0x1p-1074);
}

TEST(nans_infinities_and_zeros) {
  float not_a_number = FLOAT(INFINITY) + FLOAT(-INFINITY);
  HOLDS(not_a_number != not_a_number);
  HOLDS(!(not_a_number < 1) && !(not_a_number >= 1));
  EXACTLY(FLOAT(-0.0F) + 0.0F, 0.0);
  EXACTLY(-FLOAT(0), -0.0);
}

TEST(nans_infinities_and_zeros_with_doubles) {
  EXACTLY(1 / DOUBLE(-0.0), -INFINITY);
  EXACTLY(DOUBLE(-3) * 0, -0.0);
}

TEST(sums_are_not_reordered) {
  float large = FLOAT(0x1p24F);
  EXACTLY((large + 1) - large, 0.0);
  float sum = large;
  for (int i = 0; i < INT(64); i++) {
    sum += 1;
  }
  EXACTLY(sum, 0x1p24);
}

TEST(a_literal_widens_the_product_with_doubles) {
  HAS_TYPE(FLOAT(3) * 0.1, double);
  EXACTLY(FLOAT(3) * 0.1, 0.30000000000000004);
}

#define Number float
#include "maths_exact.h"
#undef Number

#define Number double
#include "maths_exact.h"
#undef Number

TEST(last_digits_with_doubles) {
  EXACTLY(round(DOUBLE(0x1.fffffffffffffp-2)), 0.0);
  EXACTLY(fma(DOUBLE(1 + 0x1p-52), 1 + 0x1p-52, -1 - 0x1p-51), 0x1p-104);
}

// C promises the sign and the low three bits of the quotient.
TEST(remainder_and_quotient) {
  int quotient = 0;
  EXACTLY(remquof(FLOAT(-27.5F), 2, &quotient), 0.5);
  SAME(quotient % 8, -6);
}

TEST(remainder_and_quotient_with_doubles) {
  int quotient = 0;
  EXACTLY(remquo(DOUBLE(0x1p101), 3.0, &quotient), -1);
  SAME(quotient % 8, 3);
}

TEST(taking_numbers_apart) {
  int exponent = 0;
  EXACTLY(frexpf(FLOAT(-12), &exponent), -0.75);
  SAME(exponent, 4);
  EXACTLY(frexpf(FLOAT(0), &exponent), 0.0);
  SAME(exponent, 0);
  float whole = 0;
  EXACTLY(modff(FLOAT(-2.75F), &whole), -0.75);
  EXACTLY(whole, -2);
}

TEST(taking_numbers_apart_with_doubles) {
  int exponent = 0;
  EXACTLY(frexp(DOUBLE(0x1.8p-1073), &exponent), 0.75);
  SAME(exponent, -1072);
  double precise_whole = 0;
  EXACTLY(modf(DOUBLE(-INFINITY), &precise_whole), -0.0);
  EXACTLY(precise_whole, -INFINITY);
}

TEST(scaling) {
  EXACTLY(scalbnf(FLOAT(3), INT(-2)), 0.75);
  EXACTLY(scalblnf(FLOAT(3), (long)LONG(1LL << 32)), INFINITY);
}

TEST(scaling_of_subnormals) {
  EXACTLY(ldexpf(FLOAT(0x1p-149F), INT(276)), 0x1p127);
  EXACTLY(ldexpf(FLOAT(1.5F), INT(-149)), 0x1p-148);
}

TEST(scaling_with_doubles) {
  EXACTLY(ldexp(DOUBLE(-3), INT(INT_MAX)), -INFINITY);
  EXACTLY(scalbn(DOUBLE(0x1p1000), INT(-2074)), 0x1p-1074);
  EXACTLY(scalbln(DOUBLE(3), (long)LONG(-(1LL << 32))), 0.0);
}

TEST(neighbours) {
  EXACTLY(nextafterf(FLOAT(1), 2), 1 + 0x1p-23);
  EXACTLY(nextafterf(FLOAT(1), FLOAT(NAN)), NAN);
  EXACTLY(nextafterf(FLOAT(0), -1), -0x1p-149);
}

TEST(neighbours_with_doubles) {
  EXACTLY(nextafter(DOUBLE(1), 0.0), 1 - 0x1p-53);
  EXACTLY(nextafter(DOUBLE(1), DOUBLE(NAN)), NAN);
  EXACTLY(nextafter(DOUBLE(INFINITY), 0.0), 0x1.fffffffffffffp1023);
}

TEST(classes) {
  HOLDS(isnan(FLOAT(nanf(""))) && !isnan(FLOAT(INFINITY)));
  HOLDS(isinf(FLOAT(-INFINITY)) && !isinf(FLOAT(NAN)));
  HOLDS(isfinite(FLOAT(1e38F)) && !isfinite(FLOAT(NAN)));
  HOLDS(signbit(FLOAT(-0.0F)) && !signbit(FLOAT(0)));
}

TEST(classes_with_doubles) {
  HOLDS(isnan(DOUBLE(nan(""))) && !isinf(DOUBLE(1e300)));
  HOLDS(isfinite(DOUBLE(1e300)) && !isfinite(DOUBLE(INFINITY)));
  HOLDS(signbit(DOUBLE(-1e-300)));
}

// CUDA has these only on the host.
#ifdef __GPUCC__
#include <math.h>

TEST(other_classes_and_quiet_comparisons) {
  SAME(fpclassify(FLOAT(0)), FP_ZERO);
  SAME(fpclassify(FLOAT(NAN)), FP_NAN);
  HOLDS(isgreater(FLOAT(2), 1.0F) && !isless(FLOAT(NAN), 1.0F) && islessequal(FLOAT(1), 1.0F));
  HOLDS(isunordered(FLOAT(NAN), 1.0F) && isnormal(FLOAT(1)));
  SAME(fpclassify(FLOAT(0x1p-140F)), FP_SUBNORMAL);
  HOLDS(!isnormal(FLOAT(0x1p-140F)));
}

TEST(other_classes_and_quiet_comparisons_with_doubles) {
  SAME(fpclassify(DOUBLE(0x1p-140)), FP_NORMAL);
  SAME(fpclassify(DOUBLE(INFINITY)), FP_INFINITE);
  HOLDS(isgreaterequal(DOUBLE(1), 1.0) && !islessgreater(DOUBLE(NAN), 1.0));
  HOLDS(!isunordered(DOUBLE(2), 1.0));
}
#endif
