// Arithmetic in each of IEEE 754's rounding modes.
#include "rounding.h"

#define SWEEP .blocks = 16, .threads = 128

#define CHECK_FLOAT(suffix, mode, name, arguments, exact)                                          \
  EXACTLY(name##suffix arguments, round_real(exact, BINARY32, mode))

#define CHECK_DOUBLE(suffix, mode, name, arguments, exact)                                         \
  EXACTLY(name##suffix arguments, round_signed(exact, BINARY64, mode))

#define CHECK_MODES(name, arguments, nearest, towards_zero, up, down)                              \
  EXACTLY(name##_rn arguments, nearest);                                                           \
  EXACTLY(name##_rz arguments, towards_zero);                                                      \
  EXACTLY(name##_ru arguments, up);                                                                \
  EXACTLY(name##_rd arguments, down)

#define LARGEST_FLOAT 0x1.fffffep127F
#define LARGEST_DOUBLE 0x1.fffffffffffffp1023

// The exponents are close enough for a double to hold the sum.
TEST(float_sums, SWEEP) {
  float x = sample_float(test, 0, 24, -13, 13);
  float y = sample_float(test, 1, 24, -13, 13);
  if (x != y && x != -y) {
    EACH_MODE(CHECK_FLOAT, __fadd, (x, y), SUM(x, y));
    EACH_MODE(CHECK_FLOAT, __fsub, (x, y), DIFFERENCE(x, y));
  }
}

TEST(float_products, SWEEP) {
  float x = sample_float(test, 0, 24, -90, 80);
  float y = sample_float(test, 1, 24, -90, 80);
  EACH_MODE(CHECK_FLOAT, __fmul, (x, y), PRODUCT(x, y));
}

// A double has over twice a float's digits, so rounding to it first changes no quotient or root.
TEST(float_quotients, SWEEP) {
  float x = sample_float(test, 0, 24, -145, 127);
  float y = sample_float(test, 1, 24, -145, 127);
  EACH_MODE(CHECK_FLOAT, __fdiv, (x, y), QUOTIENT(x, y));
  EACH_MODE(CHECK_FLOAT, __frcp, (y), QUOTIENT(1.0, y));
}

TEST(float_roots, SWEEP) {
  float x = fabsf(sample_float(test, 0, 24, -145, 127));
  EACH_MODE(CHECK_FLOAT, __fsqrt, (x), ROOT(x));
  EXACTLY(__frsqrt_rn(x), round_real(QUOTIENT(1.0, ROOT(x)), BINARY32, NEAREST));
}

// With so few digits, a double holds the exact result.
TEST(float_fused, SWEEP) {
  float x = sample_float(test, 0, 20, -2, 2);
  float y = sample_float(test, 1, 20, -2, 2);
  float z = sample_float(test, 2, 24, -18, 8);
  Real exact = SUM(PRODUCT(x, y), z);
  if (!is_zero(exact)) {
    EACH_MODE(CHECK_FLOAT, __fmaf, (x, y, z), exact);
  }
}

TEST(float_tiny_terms) {
  const float one = FLOAT(1);
  const float tiny = FLOAT(0x1p-149F);
  CHECK_MODES(__fadd, (one, tiny), 1, 1, 1 + 0x1p-23, 1);
  CHECK_MODES(__fsub, (tiny, one), -1, 0x1p-24 - 1, 0x1p-24 - 1, -1);
  CHECK_MODES(__fmaf, (tiny, -tiny, one), 1, 1 - 0x1p-24, 1, 1 - 0x1p-24);
  CHECK_MODES(__fmul, (tiny, -tiny), -0.0, -0.0, -0.0, -0x1p-149);
}

TEST(float_zeros_and_infinities) {
  const float one = FLOAT(1);
  const float most = FLOAT(LARGEST_FLOAT);
  CHECK_MODES(__fsub, (one, 1), 0.0, 0.0, 0.0, -0.0);
  CHECK_MODES(__fmaf, (one, 1, -1), 0.0, 0.0, 0.0, -0.0);
  CHECK_MODES(__fadd, (most, most), INFINITY, LARGEST_FLOAT, INFINITY, LARGEST_FLOAT);
  CHECK_MODES(__fadd, (FLOAT(INFINITY), -one), INFINITY, INFINITY, INFINITY, INFINITY);
  CHECK_MODES(__fdiv, (-one, FLOAT(0)), -INFINITY, -INFINITY, -INFINITY, -INFINITY);
  CHECK_MODES(__fdiv, (one, FLOAT(INFINITY)), 0.0, 0.0, 0.0, 0.0);
  CHECK_MODES(__fsqrt, (-one), NAN, NAN, NAN, NAN);
  CHECK_MODES(__fsqrt, (FLOAT(-0.0F)), -0.0, -0.0, -0.0, -0.0);
}

// The operands are integers, and 64 bits hold the exact results.
TEST(sums_with_doubles, SWEEP) {
  int64_t x = (int64_t)sample_double(test, 0, 53, 52, 61);
  int64_t y = (int64_t)sample_double(test, 1, 53, 0, 51);
  EACH_MODE(CHECK_DOUBLE, __dadd, ((double)x, (double)y), x + y);
  EACH_MODE(CHECK_DOUBLE, __dsub, ((double)y, (double)x), y - x);
}

TEST(products_with_doubles, SWEEP) {
  int64_t x = (int64_t)sample_double(test, 0, 31, 26, 30);
  int64_t y = (int64_t)sample_double(test, 1, 31, 26, 30);
  int64_t z = (int64_t)sample_double(test, 2, 53, 0, 51);
  EACH_MODE(CHECK_DOUBLE, __dmul, ((double)x, (double)y), x * y);
  EACH_MODE(CHECK_DOUBLE, __fma, ((double)x, (double)y, (double)z), x * y + z);
}

// For a positive result. The sign of `excess` says on which side of the true one `nearest` lies.
#define CHECK_NEIGHBOURS(name, arguments, nearest, excess)                                         \
  do {                                                                                             \
    double below = double_of_bits(bits_of_double(nearest) - ((excess) > 0));                       \
    double above = double_of_bits(bits_of_double(nearest) + ((excess) < 0));                       \
    CHECK_MODES(name, arguments, nearest, below, above, below);                                    \
  } while (0)

TEST(quotients_and_roots_with_doubles, SWEEP) {
  double x = fabs(sample_double(test, 0, 53, -300, 300));
  double y = fabs(sample_double(test, 1, 53, -300, 300));
  CHECK_NEIGHBOURS(__ddiv, (x, y), x / y, fma(x / y, y, -x));
  CHECK_NEIGHBOURS(__drcp, (y), 1 / y, fma(1 / y, y, -1));
  CHECK_NEIGHBOURS(__dsqrt, (x), sqrt(x), fma(sqrt(x), sqrt(x), -x));
  CHECK_MODES(__ddiv, (DOUBLE(-1), 3), -0x1.5555555555555p-2, -0x1.5555555555555p-2,
              -0x1.5555555555555p-2, -0x1.5555555555556p-2);
}

TEST(tiny_terms_with_doubles) {
  const double one = DOUBLE(1);
  const double tiny = DOUBLE(0x1p-1074);
  CHECK_MODES(__dadd, (one, tiny), 1, 1, 1 + 0x1p-52, 1);
  CHECK_MODES(__fma, (tiny, -tiny, one), 1, 1 - 0x1p-53, 1, 1 - 0x1p-53);
  CHECK_MODES(__dmul, (tiny, tiny), 0.0, 0.0, 0x1p-1074, 0.0);
  CHECK_MODES(__dmul, (3 * tiny, 0.5), 0x1p-1073, 0x1p-1074, 0x1p-1073, 0x1p-1074);
  CHECK_MODES(__ddiv, (-tiny, 3), -0.0, -0.0, -0.0, -0x1p-1074);
  CHECK_MODES(__dsqrt, (2 * tiny), 0x1.6a09e667f3bcdp-537, 0x1.6a09e667f3bccp-537,
              0x1.6a09e667f3bcdp-537, 0x1.6a09e667f3bccp-537);
}

TEST(zeros_and_infinities_with_doubles) {
  const double one = DOUBLE(1);
  const double most = DOUBLE(LARGEST_DOUBLE);
  CHECK_MODES(__dsub, (one, 1), 0.0, 0.0, 0.0, -0.0);
  CHECK_MODES(__dmul, (most, -2), -INFINITY, -LARGEST_DOUBLE, -LARGEST_DOUBLE, -INFINITY);
  CHECK_MODES(__fma, (most, 2, -most), LARGEST_DOUBLE, LARGEST_DOUBLE, LARGEST_DOUBLE,
              LARGEST_DOUBLE);
  CHECK_MODES(__drcp, (DOUBLE(0)), INFINITY, INFINITY, INFINITY, INFINITY);
  CHECK_MODES(__dmul, (DOUBLE(INFINITY), 0), NAN, NAN, NAN, NAN);
}

TEST(intrinsics_are_never_fused) {
  float x = FLOAT(1 + 0x1p-12F);
  EXACTLY(__fmul_rn(x, x) - FLOAT(1 + 0x1p-11F), 0.0);
  EXACTLY(__fadd_rn(x * FLOAT(1 + 0x1p-12F), FLOAT(-1 - 0x1p-11F)), 0.0);
}

TEST(intrinsics_are_never_fused_with_doubles) {
  double y = DOUBLE(1 + 0x1p-27);
  EXACTLY(__dmul_rn(y, y) - DOUBLE(1 + 0x1p-26), 0.0);
  EXACTLY(__dsub_rn(y * DOUBLE(1 + 0x1p-27), DOUBLE(1 + 0x1p-26)), 0.0);
}
