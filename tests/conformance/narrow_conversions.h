// Tests of conversions to and from a 16-bit floating-point type, and of its pairs' parts.
#include "narrow.h"

TEST(layout) {
  SAME(sizeof(Narrow), 2);
  SAME(alignof(Narrow), 2);
  SAME(sizeof(Pair), 4);
  SAME(alignof(Pair), 4);
  Pair *place = (Pair *)test.memory;
  *place = MAKE_PAIR(FROM_BITS((unsigned short)INT(0x1234)), NAMED(__short_as_, )((short)INT(-2)));
  __syncthreads();
  SAME(*(const unsigned *)place, 0xfffe1234);
  SAME(NAMED(__, _as_short)(place->y), -2);
}

TEST(every_value_to_float_and_back, .blocks = 256, .threads = 256) {
  Narrow number = FROM_BITS((unsigned short)test.thread);
  float wide = NAMED(__, 2float)(number);
  EXACTLY(wide, value_of(number));
  IS(NAMED(__float2, )(wide), wide);
}

// From below the least number to above the largest, and often a tie.
static __device__ Real sample_around_range(Test test, int precision) {
  Limits limits = limits_of(FORMAT);
  return sample_real(test, 0, test.thread % 2 ? precision : limits.precision + 1,
                     limits.least_exponent - 3, 5 - limits.least_exponent - limits.precision);
}

#define CHECK_FROM_FLOAT(suffix, mode, x)                                                          \
  IS(NAMED(__float2, suffix)(x), round_real(real_of(x), FORMAT, mode))

TEST(from_float, SWEEP) {
  float x = FLOAT(float_of(sample_around_range(test, 24)));
  EACH_MODE(CHECK_FROM_FLOAT, x);
  IS(NAMED(__float2, )(x), rounded(real_of(x)));
}

TEST(from_float_at_the_limits, .threads = 10) {
  const float limits[] = {0, 0x1p-149F, 0x1.fffffep127F, INFINITY, NAN};
  float x = FLOAT(threadIdx.x % 2 ? -limits[threadIdx.x / 2] : limits[threadIdx.x / 2]);
  EACH_MODE(CHECK_FROM_FLOAT, x);
}

TEST(conversions_with_doubles, SWEEP) {
  Real x = sample_around_range(test, 53);
  IS(NAMED(__double2, )(double_of(x)), rounded(x));
  IS((Narrow)double_of(x), rounded(x));
}

#define CHECK_FROM_INTEGERS(suffix, mode, bits)                                                    \
  IS(NAMED(__short2, suffix)((short)bits), round_signed((short)bits, FORMAT, mode));               \
  IS(NAMED(__ushort2, suffix)((uint16_t)bits), round_unsigned((uint16_t)bits, FORMAT, mode));      \
  IS(NAMED(__int2, suffix)((int)bits), round_signed((int)bits, FORMAT, mode));                     \
  IS(NAMED(__uint2, suffix)((unsigned)bits), round_unsigned((unsigned)bits, FORMAT, mode));        \
  IS(NAMED(__ll2, suffix)((long long)bits), round_signed((long long)bits, FORMAT, mode));          \
  IS(NAMED(__ull2, suffix)(bits), round_unsigned(bits, FORMAT, mode))

TEST(from_integers, SWEEP) {
  uint64_t bits = sample_integer(test, 0);
  EACH_MODE(CHECK_FROM_INTEGERS, bits);
}

#define CHECK_TO_INTEGERS(suffix, mode, x, value)                                                  \
  SAME(NAMED(__, 2short##suffix)(x), round_to_signed(value, mode, SHRT_MIN, SHRT_MAX));            \
  SAME(NAMED(__, 2ushort##suffix)(x), round_to_unsigned(value, mode, USHRT_MAX));                  \
  SAME(NAMED(__, 2int##suffix)(x), round_to_signed(value, mode, INT_MIN, INT_MAX));                \
  SAME(NAMED(__, 2uint##suffix)(x), round_to_unsigned(value, mode, UINT_MAX));                     \
  SAME(NAMED(__, 2ll##suffix)(x), round_to_signed(value, mode, LLONG_MIN, LLONG_MAX));             \
  SAME(NAMED(__, 2ull##suffix)(x), round_to_unsigned(value, mode, ULLONG_MAX))

TEST(to_integers, SWEEP) {
  Narrow x = sample(test, 0);
  Real value = value_of(x);
  if (!is_nan(value)) {
    EACH_MODE(CHECK_TO_INTEGERS, x, value);
    SAME(NAMED(__, 2char_rz)(x), round_to_signed(value, TOWARDS_ZERO, SCHAR_MIN, SCHAR_MAX));
    SAME(NAMED(__, 2uchar_rz)(x), round_to_unsigned(value, TOWARDS_ZERO, UCHAR_MAX));
  }
}

TEST(nan_to_integers) {
  SAME(NAMED(__, 2short_rn)(NARROW(NAN)), 0);
  SAME(NAMED(__, 2ushort_ru)(NARROW(NAN)), 0);
  SAME(NAMED(__, 2int_rd)(NARROW(NAN)), 0);
  SAME(NAMED(__, 2uint_rz)(NARROW(NAN)), 0);
  SAME(NAMED(__, 2ll_rn)(NARROW(NAN)), LLONG_MIN);
  SAME(NAMED(__, 2ull_rz)(NARROW(NAN)), 1ULL << 63);
}

TEST(casts, SWEEP) {
  int whole = (int)sample_integer(test, 1);
  IS((Narrow)whole, rounded(real_of(whole)));
  SAME((int)NARROW(-7.75F), -7);
  float x = FLOAT(float_of(sample_around_range(test, 53)));
  IS((Narrow)x, rounded(real_of(x)));
  EXACTLY((float)sample(test, 0), value_of(sample(test, 0)));
}

TEST(pairs_from_floats) {
  PAIR_IS(NAMED(__floats2, 2_rn)(FLOAT(0.1F), FLOAT(-3)), rounded(real_of(0.1F)), -3);
  PAIR_IS(NAMED(__float22, 2_rn)(make_float2(FLOAT(-3), FLOAT(0.1F))), -3, rounded(real_of(0.1F)));
  PAIR_IS(NAMED(__float2, 2_rn)(FLOAT(0.7F)), rounded(real_of(0.7F)), rounded(real_of(0.7F)));
  float2 wide = NAMED(__, 22float2)(PAIR(1.5F, -2));
  EXACTLY(wide.x, 1.5);
  EXACTLY(wide.y, -2);
  EXACTLY(__low2float(PAIR(1.5F, -2)), 1.5);
  EXACTLY(__high2float(PAIR(1.5F, -2)), -2);
}

TEST(parts_of_pairs) {
  Pair first = NAMED(make_, 2)(NARROW(1), NARROW(2));
  Pair second = {NARROW(3), NARROW(4)};
  IS(NAMED(__low2, )(first), 1);
  IS(NAMED(__high2, )(first), 2);
  PAIR_IS(NAMED(__low2, 2)(first), 1, 1);
  PAIR_IS(NAMED(__high2, 2)(first), 2, 2);
  PAIR_IS(NAMED(__lows2, 2)(first, second), 1, 3);
  PAIR_IS(NAMED(__highs2, 2)(first, second), 2, 4);
  PAIR_IS(__lowhigh2highlow(first), 2, 1);
  PAIR_IS(BOTH_HALVES(NARROW(5)), 5, 5);
  first.y = second.x;
  PAIR_IS(first, 1, 3);
}
