// The tests of exact_maths.c that are alike for floats and doubles.
#include "maths.h"

#define CHECK_WHOLE(name, mode) EXACTLY(TYPED(name)(x), round_real(real_of(x), INTEGRAL, mode))

TYPED_TEST(rounding_to_whole_numbers, SWEEP) {
  Number x = BY_TYPE(sample_float, sample_double)(test, 0, 53, -3, 55);
  CHECK_WHOLE(rint, NEAREST);
  CHECK_WHOLE(nearbyint, NEAREST);
  CHECK_WHOLE(trunc, TOWARDS_ZERO);
  CHECK_WHOLE(ceil, UP);
  CHECK_WHOLE(floor, DOWN);
}

TYPED_TEST(ties_away_from_zero) {
  GIVES(3, round, 2.5);
  GIVES(-1, round, -0.5);
  GIVES(-0.0, round, -0x1.fffffep-2);
  GIVES(0x1p23 + 1, round, 0x1p23 + 1);
}

TYPED_TEST(rounding_to_integer_types) {
  GIVES(2, lrint, 2.5);
  GIVES(-4, llrint, -3.5);
  GIVES(3, lround, 2.5);
  GIVES(-0x1p40, llround, -0x1p40);
  GIVES(0.0, lround, 0x1.fffffep-2);
  HAS_TYPE(lrintf(1), long);
  HAS_TYPE(llround(1.0), long long);
}

TYPED_TEST(signs) {
  GIVES(0.0, fabs, -0.0);
  GIVES(0.75, fabs, -0.75);
  GIVES(-2.5, copysign, 2.5, -0.0);
  GIVES(INFINITY, copysign, -INFINITY, 1);
}

TYPED_TEST(extremes_and_differences) {
  GIVES(-2, fmin, -2, 1);
  GIVES(1, fmax, -2, 1);
  GIVES(3, fmin, NAN, 3);
  GIVES(-3, fmax, -3, NAN);
  GIVES(NAN, fmax, NAN, NAN);
  GIVES(3, fdim, 1, -2);
  GIVES(0.0, fdim, -2, 1);
  GIVES(NAN, fdim, NAN, 1);
}

TYPED_TEST(square_root_and_fma) {
  GIVES(1.5, sqrt, 2.25);
  GIVES(-0.0, sqrt, -0.0);
  GIVES(NAN, sqrt, -1);
  GIVES(0x1p-46, fma, 1 + 0x1p-23, 1 + 0x1p-23, -1 - 0x1p-22);
}

TYPED_TEST(remainders) {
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

TYPED_TEST(exponents) {
  GIVES(3, logb, -12);
  GIVES(-INFINITY, logb, 0);
  GIVES(INT_MIN, ilogb, 0);
  GIVES(INT_MIN, ilogb, NAN);
  GIVES(INT_MAX, ilogb, -INFINITY);
}

TYPED_TEST(exponents_of_subnormal_floats) {
  GIVES(-140, logb, 0x1.8p-140);
  GIVES(-140, ilogb, 0x1.8p-140);
}
