// Floating-point operators, and the functions of <math.h> whose results C defines exactly.
#include "maths.h"

#define SWEEP .blocks = 16, .threads = 128

// A double has over twice a float's digits, so rounding to it first changes none of these.
TEST(operators_round_correctly, SWEEP) {
  float x = (float)sample_real(test, 0, 24, -145, 127);
  float y = (float)sample_real(test, 1, 24, -145, 127);
  EXACTLY(x * y, round_real((double)x * y, BINARY32, NEAREST));
  EXACTLY(x / y, round_real((double)x / y, BINARY32, NEAREST));
  EXACTLY(sqrtf(x), round_real(sqrt((double)x), BINARY32, NEAREST));
}

TEST(subnormals_are_kept) {
  EXACTLY(FLOAT(0x1p-126F) - FLOAT(0x1.8p-127F), 0x1p-128);
  EXACTLY(FLOAT(0x1p-149F) * 3, 0x1.8p-148);
  EXACTLY(DOUBLE(0x1p-1022) / 0x1p52, 0x1p-1074);
  HOLDS(FLOAT(0x1p-149F) > 0);
}

TEST(nans_infinities_and_zeros) {
  float not_a_number = FLOAT(INFINITY) + FLOAT(-INFINITY);
  HOLDS(not_a_number != not_a_number);
  HOLDS(!(not_a_number < 1) && !(not_a_number >= 1));
  EXACTLY(1 / DOUBLE(-0.0), -INFINITY);
  EXACTLY(FLOAT(-0.0F) + 0.0F, 0.0);
  EXACTLY(-FLOAT(0), -0.0);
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

TEST(a_double_literal_widens_the_product) {
  HAS_TYPE(FLOAT(3) * 0.1, double);
  EXACTLY(FLOAT(3) * 0.1, 0.30000000000000004);
}

#define CHECK_WHOLE(name, mode)                                                                    \
  EXACTLY(name##f((float)x), round_real((float)x, INTEGRAL, mode));                                \
  EXACTLY(name(x), round_real(x, INTEGRAL, mode))

TEST(rounding_to_whole_numbers, SWEEP) {
  double x = sample_real(test, 0, 53, -3, 55);
  CHECK_WHOLE(rint, NEAREST);
  CHECK_WHOLE(nearbyint, NEAREST);
  CHECK_WHOLE(trunc, TOWARDS_ZERO);
  CHECK_WHOLE(ceil, UP);
  CHECK_WHOLE(floor, DOWN);
}

TEST(ties_away_from_zero) {
  GIVES(3, round, 2.5);
  GIVES(-1, round, -0.5);
  GIVES(-0.0, round, -0x1.fffffep-2);
  GIVES(0x1p23 + 1, round, 0x1p23 + 1);
  EXACTLY(round(DOUBLE(0x1.fffffffffffffp-2)), 0.0);
}

TEST(rounding_to_integer_types) {
  GIVES(2, lrint, 2.5);
  GIVES(-4, llrint, -3.5);
  GIVES(3, lround, 2.5);
  GIVES(-0x1p40, llround, -0x1p40);
  GIVES(0.0, lround, 0x1.fffffep-2);
  HAS_TYPE(lrintf(1), long);
  HAS_TYPE(llround(1.0), long long);
}

TEST(signs) {
  GIVES(0.0, fabs, -0.0);
  GIVES(0.75, fabs, -0.75);
  GIVES(-2.5, copysign, 2.5, -0.0);
  GIVES(INFINITY, copysign, -INFINITY, 1);
}

TEST(extremes_and_differences) {
  GIVES(-2, fmin, -2, 1);
  GIVES(1, fmax, -2, 1);
  GIVES(3, fmin, NAN, 3);
  GIVES(-3, fmax, -3, NAN);
  GIVES(NAN, fmax, NAN, NAN);
  GIVES(3, fdim, 1, -2);
  GIVES(0.0, fdim, -2, 1);
  GIVES(NAN, fdim, NAN, 1);
}

TEST(square_root_and_fma) {
  GIVES(1.5, sqrt, 2.25);
  GIVES(-0.0, sqrt, -0.0);
  GIVES(NAN, sqrt, -1);
  GIVES(0x1p-46, fma, 1 + 0x1p-23, 1 + 0x1p-23, -1 - 0x1p-22);
  EXACTLY(fma(DOUBLE(1 + 0x1p-52), 1 + 0x1p-52, -1 - 0x1p-51), 0x1p-104);
}

TEST(remainders) {
  GIVES(-1.5, fmod, -7.5, 2);
  GIVES(2, fmod, 0x1p101, 3);
  GIVES(-0.0, fmod, -4, 2);
  GIVES(NAN, fmod, 1, 0);
  GIVES(5, fmod, 5, INFINITY);
  GIVES(0.5, remainder, -7.5, 2);
  GIVES(1, remainder, 5, 2);
  GIVES(-1, remainder, 7, 2);
  GIVES(-1, remainder, 0x1p101, 3);
}

// C promises the sign and the low three bits of the quotient.
TEST(remainder_and_quotient) {
  int quotient = 0;
  EXACTLY(remquof(FLOAT(-27.5F), 2, &quotient), 0.5);
  SAME(quotient % 8, -6);
  EXACTLY(remquo(DOUBLE(0x1p101), 3.0, &quotient), -1);
  SAME(quotient % 8, 3);
}

TEST(taking_numbers_apart) {
  int exponent = 0;
  EXACTLY(frexpf(FLOAT(-12), &exponent), -0.75);
  SAME(exponent, 4);
  EXACTLY(frexp(DOUBLE(0x1.8p-1073), &exponent), 0.75);
  SAME(exponent, -1072);
  EXACTLY(frexpf(FLOAT(0), &exponent), 0.0);
  SAME(exponent, 0);
  float whole = 0;
  double precise_whole = 0;
  EXACTLY(modff(FLOAT(-2.75F), &whole), -0.75);
  EXACTLY(whole, -2);
  EXACTLY(modf(DOUBLE(-INFINITY), &precise_whole), -0.0);
  EXACTLY(precise_whole, -INFINITY);
}

TEST(exponents) {
  GIVES(3, logb, -12);
  GIVES(-140, logb, 0x1.8p-140);
  GIVES(-INFINITY, logb, 0);
  GIVES(-140, ilogb, 0x1.8p-140);
  GIVES(INT_MIN, ilogb, 0);
  GIVES(INT_MIN, ilogb, NAN);
  GIVES(INT_MAX, ilogb, -INFINITY);
}

TEST(scaling) {
  EXACTLY(ldexpf(FLOAT(0x1p-149F), INT(276)), 0x1p127);
  EXACTLY(ldexpf(FLOAT(1.5F), INT(-149)), 0x1p-148);
  EXACTLY(ldexp(DOUBLE(-3), INT(INT_MAX)), -INFINITY);
  EXACTLY(scalbnf(FLOAT(3), INT(-2)), 0.75);
  EXACTLY(scalbn(DOUBLE(0x1p1000), INT(-2074)), 0x1p-1074);
  EXACTLY(scalblnf(FLOAT(3), (long)LONG(1LL << 32)), INFINITY);
  EXACTLY(scalbln(DOUBLE(3), (long)LONG(-(1LL << 32))), 0.0);
}

TEST(neighbours) {
  EXACTLY(nextafterf(FLOAT(1), 2), 1 + 0x1p-23);
  EXACTLY(nextafterf(FLOAT(0), -1), -0x1p-149);
  EXACTLY(nextafter(DOUBLE(1), 0.0), 1 - 0x1p-53);
  EXACTLY(nextafter(DOUBLE(INFINITY), 0.0), 0x1.fffffffffffffp1023);
  GIVES(NAN, nextafter, 1, NAN);
}

TEST(classes) {
  HOLDS(isnan(FLOAT(nanf(""))) && isnan(DOUBLE(nan(""))) && !isnan(FLOAT(INFINITY)));
  HOLDS(isinf(FLOAT(-INFINITY)) && !isinf(DOUBLE(1e300)) && !isinf(FLOAT(NAN)));
  HOLDS(isfinite(DOUBLE(1e300)) && !isfinite(FLOAT(NAN)) && !isfinite(DOUBLE(INFINITY)));
  HOLDS(signbit(FLOAT(-0.0F)) && signbit(DOUBLE(-1e-300)) && !signbit(FLOAT(0)));
}

// CUDA has these only on the host.
#ifdef __GPUCC__
#include <math.h>

TEST(other_classes_and_quiet_comparisons) {
  SAME(fpclassify(FLOAT(0x1p-140F)), FP_SUBNORMAL);
  SAME(fpclassify(DOUBLE(0x1p-140)), FP_NORMAL);
  SAME(fpclassify(FLOAT(0)), FP_ZERO);
  SAME(fpclassify(FLOAT(NAN)), FP_NAN);
  SAME(fpclassify(DOUBLE(INFINITY)), FP_INFINITE);
  HOLDS(isnormal(FLOAT(1)) && !isnormal(FLOAT(0x1p-140F)));
  HOLDS(isgreater(FLOAT(2), 1.0F) && isgreaterequal(DOUBLE(1), 1.0) && !isless(FLOAT(NAN), 1.0F));
  HOLDS(islessequal(FLOAT(1), 1.0F) && !islessgreater(DOUBLE(NAN), 1.0));
  HOLDS(isunordered(FLOAT(NAN), 1.0F) && !isunordered(DOUBLE(2), 1.0));
}
#endif
