// Holds the suite's own arithmetic to account: by known values, and against the device's doubles.
#include "rounding.h"
#include "series.h"

#define SWEEP .blocks = 16, .threads = 128

TEST(known_conversions) {
  SAME(BITS(real_of(FLOAT(-0.1F))), 0xbfb99999a0000000);
  SAME(BITS(real_of(float_of_bits(UINT(3)))), 0x36b8000000000000);
  SAME(BITS(real_of(INT(-3))), 0xc008000000000000);
  SAME(BITS(real_of(LONG(LLONG_MAX))), 0x43e0000000000000);
  SAME(bits_of_float(float_of(real_of(DOUBLE(0.1)))), 0x3dcccccd);
  SAME(bits_of_float(float_of(real_of(DOUBLE(-0x1.8p-149)))), 0x80000002);
  SAME(bits_of_float(float_of(real_of(DOUBLE(1e39)))), 0x7f800000);
}

TEST(known_results) {
  EXACTLY(SUM(DOUBLE(0.1), 0.2), 0.30000000000000004);
  EXACTLY(PRODUCT(DOUBLE(0.1), -3), -0.30000000000000004);
  EXACTLY(QUOTIENT(INT(1), 3), 0x1.5555555555555p-2);
  EXACTLY(ROOT(INT(2)), 0x1.6a09e667f3bcdp0);
  WITHIN(0x1p-36, real_exp(real_of(FLOAT(2.5F))), 12.182493960703473);
  WITHIN(0x1p-40, real_log(real_of(FLOAT(2.5F))), 0.9162907318741551);
  WITHIN(0x1p-40, real_sin(real_of(FLOAT(2.5F))), 0.5984721441039565);
  WITHIN(0x1p-40, real_cos(real_of(FLOAT(2.5F))), -0.8011436155469337);
  WITHIN(0x1p-40, real_tanh(real_of(FLOAT(0.75F))), 0.6351489523872873);
}

// Operands 0 and 1 of the first 256 threads are all pairs of awkward numbers. Of the rest, half are
// any bits, and half are near enough to 1 for sums to round and to cancel.
static __device__ double sample(Test test, unsigned which) {
  const double awkward[] = {0, 0x1p-1074, 0x1.8p-1022, 0.5, 3, 0x1.fp1023, INFINITY, NAN};
  if (test.thread < 256) {
    unsigned index = (test.thread >> (4 * which)) % 16;
    return index % 2 ? -awkward[index / 2] : awkward[index / 2];
  }
  return test.thread % 2 ? double_of_bits(random_bits(test.thread, which))
                         : sample_double(test, which, 53, -2, test.thread % 4 ? 2 : 60);
}

TEST(arithmetic_with_doubles, SWEEP) {
  double x = sample(test, 0);
  double y = sample(test, 1);
  EXACTLY(SUM(x, y), x + y);
  EXACTLY(DIFFERENCE(x, y), x - y);
  EXACTLY(PRODUCT(x, y), x * y);
  EXACTLY(QUOTIENT(x, y), x / y);
  EXACTLY(ROOT(x), sqrt(x));
  SAME(LESS(x, y), x < y);
  SAME(EQUAL(x, y), x == y);
  EXACTLY(float_of(real_of(x)), (double)(float)x);
}

TEST(series_with_doubles, .threads = 128) {
  double x = (double)(random_bits(test.thread, 0) >> 11) * 0x1p-50 - 4;
  double large = 17 * x;
  double positive = exp(large);
  WITHIN(positive * 0x1p-40, real_exp(real_of(large)), positive);
  WITHIN(0x1p-40, real_log(real_of(positive)), log(positive));
  WITHIN(0x1p-40, real_sin(real_of(x)), sin(x));
  WITHIN(0x1p-40, real_cos(real_of(x)), cos(x));
  WITHIN(0x1p-40, real_tanh(real_of(x)), tanh(x));
}
