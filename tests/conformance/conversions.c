// Conversions between integers, floats and doubles: by intrinsic in each mode, and by cast.
// NVCC: -diag-suppress 173
#include "rounding.h"

#define SWEEP .blocks = 16, .threads = 128

TEST(reinterpretation) {
  SAME(__float_as_uint(FLOAT(-1.5F)), 0xbfc00000);
  SAME(__float_as_int(FLOAT(-0.0F)), INT_MIN);
  EXACTLY(__int_as_float(INT(0xff800000)), -INFINITY);
  SAME(__double_as_longlong(DOUBLE(-2)), 0xc000000000000000);
  EXACTLY(__longlong_as_double(LONG(0x3ff0000000000001)), 1 + 0x1p-52);
  SAME(__float_as_uint(__uint_as_float(UINT(0x7f800001))), 0x7f800001);
  EXACTLY(__uint_as_float(UINT(1)), 0x1p-149);
}

TEST(words_of_a_double) {
  SAME(__double2hiint(DOUBLE(-0x1.23456fedcba98p0)), (int)0xbff23456);
  SAME(__double2loint(DOUBLE(-0x1.23456fedcba98p0)), (int)0xfedcba98);
  EXACTLY(__hiloint2double(INT(0x3ff23456), INT(0xfedcba98)), 0x1.23456fedcba98p0);
}

// These hold the reference to account as well.
TEST(known_roundings_to_integers) {
  SAME(__float2int_rn(FLOAT(2.5F)), 2);
  SAME(__float2int_rn(FLOAT(-3.5F)), -4);
  SAME(__float2int_rz(FLOAT(-2.9F)), -2);
  SAME(__float2int_ru(FLOAT(0x1p-149F)), 1);
  SAME(__float2int_rd(FLOAT(-0x1p-149F)), -1);
}

TEST(known_roundings_to_integers_with_doubles) {
  SAME(__double2uint_rn(DOUBLE(4294967294.5)), 4294967294);
  SAME(__double2ll_rd(DOUBLE(-0x1p51 - 0.5)), -(1LL << 51) - 1);
}

TEST(known_roundings_to_reals) {
  EXACTLY(__int2float_rn(INT(16777217)), 16777216);
  EXACTLY(__int2float_rn(INT(16777219)), 16777220);
  EXACTLY(__int2float_rd(INT(-16777217)), -16777218);
  EXACTLY(__int2float_rd(INT(0)), 0.0);
  EXACTLY(__uint2float_rz(UINT(UINT_MAX)), 0x1.fffffep31);
  EXACTLY(__ull2float_ru(ULONG(ULLONG_MAX)), 0x1p64);
  EXACTLY(__ll2float_ru(LONG(LLONG_MIN)), -0x1p63);
  // By way of a double, this would round twice and come out as 2^60.
  EXACTLY(__ll2float_rn(LONG((1LL << 60) + (1LL << 36) + 1)), 0x1.000002p60);
}

TEST(known_roundings_to_reals_with_doubles) {
  EXACTLY(__ull2double_rd(ULONG(ULLONG_MAX)), 0x1.fffffffffffffp63);
  EXACTLY(__ll2double_rz(LONG(LLONG_MAX)), 0x1.fffffffffffffp62);
}

// Out of range, PTX's conversions saturate.
#define CHECK_TO_INTEGERS(suffix, mode, from, x)                                                   \
  SAME(__##from##2int##suffix(x), round_to_signed(real_of(x), mode, INT_MIN, INT_MAX));            \
  SAME(__##from##2uint##suffix(x), round_to_unsigned(real_of(x), mode, UINT_MAX));                 \
  SAME(__##from##2ll##suffix(x), round_to_signed(real_of(x), mode, LLONG_MIN, LLONG_MAX));         \
  SAME(__##from##2ull##suffix(x), round_to_unsigned(real_of(x), mode, ULLONG_MAX))

TEST(float_to_integers, SWEEP) {
  float x = sample_float(test, 0, 24, -3, 66);
  EACH_MODE(CHECK_TO_INTEGERS, float, x);
}

TEST(to_integers_with_doubles, SWEEP) {
  double x = sample_double(test, 0, 53, -3, 66);
  EACH_MODE(CHECK_TO_INTEGERS, double, x);
}

static __device__ Real limit_of_integers(Test test) {
  const double limits[] = {0, 0.5, 0x1p31, 0x1p31 - 0.5, 0x1p32 - 0.5, 0x1p63, 0x1p64, INFINITY};
  return with_sign(test.thread % 2, bits_of_double(limits[test.thread / 2]));
}

TEST(to_integers_at_the_limits, .threads = 16) {
  float x = float_of(limit_of_integers(test));
  EACH_MODE(CHECK_TO_INTEGERS, float, x);
}

TEST(to_integers_at_the_limits_with_doubles, .threads = 16) {
  double x = double_of(limit_of_integers(test));
  EACH_MODE(CHECK_TO_INTEGERS, double, x);
}

// PTX's manual gives 0 from a float to 32 bits, and otherwise only the top bit.
TEST(nan_to_integers) {
  SAME(__float2int_rn(FLOAT(NAN)), 0);
  SAME(__float2uint_rz(FLOAT(NAN)), 0);
  SAME(__float2ll_rd(FLOAT(NAN)), LLONG_MIN);
  SAME(__float2ull_ru(FLOAT(NAN)), 1ULL << 63);
}

TEST(nan_to_integers_with_doubles) {
  SAME(__double2int_rn(DOUBLE(NAN)), INT_MIN);
  SAME(__double2uint_rz(DOUBLE(NAN)), 1U << 31);
  SAME(__double2ll_rd(DOUBLE(NAN)), LLONG_MIN);
  SAME(__double2ull_ru(DOUBLE(NAN)), 1ULL << 63);
}

#define CHECK_TO_FLOAT(suffix, mode, bits)                                                         \
  EXACTLY(__int2float##suffix((int)bits), round_signed((int)bits, BINARY32, mode));                \
  EXACTLY(__uint2float##suffix((unsigned)bits), round_unsigned((unsigned)bits, BINARY32, mode));   \
  EXACTLY(__ll2float##suffix((long long)bits), round_signed((long long)bits, BINARY32, mode));     \
  EXACTLY(__ull2float##suffix(bits), round_unsigned(bits, BINARY32, mode))

TEST(integers_to_float, SWEEP) {
  uint64_t bits = sample_integer(test, 0);
  EACH_MODE(CHECK_TO_FLOAT, bits);
}

#define CHECK_TO_DOUBLE(suffix, mode, bits)                                                        \
  EXACTLY(__ll2double##suffix((long long)bits), round_signed((long long)bits, BINARY64, mode));    \
  EXACTLY(__ull2double##suffix(bits), round_unsigned(bits, BINARY64, mode))

TEST(from_integers_with_doubles, SWEEP) {
  uint64_t bits = sample_integer(test, 0);
  EACH_MODE(CHECK_TO_DOUBLE, bits);
  EXACTLY(__int2double_rn((int)bits), round_signed((int)bits, BINARY64, NEAREST));
  EXACTLY(__uint2double_rn((unsigned)bits), round_unsigned((unsigned)bits, BINARY64, NEAREST));
}

#define CHECK_NARROWING(suffix, mode, x)                                                           \
  EXACTLY(__double2float##suffix(x), round_real(real_of(x), BINARY32, mode))

TEST(to_float_with_doubles, SWEEP) {
  double x = sample_double(test, 0, test.thread % 2 ? 53 : 25, -155, 131);
  EACH_MODE(CHECK_NARROWING, x);
}

TEST(to_float_at_the_limits_with_doubles, .threads = 16) {
  const double limits[] = {0, 1e-300, 0x1p-150, 0x1.8p-149, 1e300, 0x1.ffffffp127, INFINITY, NAN};
  double x = double_of(with_sign(test.thread % 2, bits_of_double(limits[test.thread / 2])));
  EACH_MODE(CHECK_NARROWING, x);
  EXACTLY(__double2float_rz(DOUBLE(1e300)), 0x1.fffffep127);
  EXACTLY(__double2float_rd(DOUBLE(-1e-300)), -0x1p-149);
}

TEST(casts_to_reals_round_to_nearest, SWEEP) {
  uint64_t bits = sample_integer(test, 0);
  EXACTLY((float)bits, round_unsigned(bits, BINARY32, NEAREST));
  EXACTLY((float)(int64_t)bits, round_signed((int64_t)bits, BINARY32, NEAREST));
}

TEST(casts_to_reals_round_to_nearest_with_doubles, SWEEP) {
  uint64_t bits = sample_integer(test, 0);
  double x = sample_double(test, 1, 53, -155, 131);
  EXACTLY((double)bits, round_unsigned(bits, BINARY64, NEAREST));
  EXACTLY((float)x, round_real(real_of(x), BINARY32, NEAREST));
}

// C leaves this undefined, and kernels rely on what the GPU does.
// nvcc folds these as the GPU converts them.
TEST(constant_casts_saturate) {
  const float large = 1e20F;
  volatile int got[] = {(int)INFINITY, (int)-INFINITY, (int)large, (int)(unsigned)(1 - large)};
  SAME(got[0], INT_MAX);
  SAME(got[1], INT_MIN);
  SAME(got[2], INT_MAX);
  SAME(got[3], 0);
}

TEST(casts_to_integers_saturate) {
  SAME((int)FLOAT(-2.9F), -2);
  SAME((int)FLOAT(3e9F), INT_MAX);
  SAME((unsigned)FLOAT(-5), 0);
  SAME((long long)FLOAT(INFINITY), LLONG_MAX);
  SAME((int)FLOAT(NAN), 0);
  SAME((unsigned char)FLOAT(300), 300 % 256);
}

TEST(casts_to_integers_saturate_with_doubles) {
  SAME((int)DOUBLE(-3e9), INT_MIN);
  SAME((unsigned)DOUBLE(5e9), UINT_MAX);
  SAME((unsigned long long)DOUBLE(1e30), ULLONG_MAX);
}
