// References for conversions and rounding modes, and samples that put them to work.
#ifndef TESTS_CONFORMANCE_ROUNDING_H
#define TESTS_CONFORMANCE_ROUNDING_H

#include "test.h"

// Expands check(suffix, mode, ...) for each of CUDA's four suffixes.
#define EACH_MODE(check, ...)                                                                      \
  check(_rn, NEAREST, __VA_ARGS__);                                                                \
  check(_rz, TOWARDS_ZERO, __VA_ARGS__);                                                           \
  check(_ru, UP, __VA_ARGS__);                                                                     \
  check(_rd, DOWN, __VA_ARGS__)

// Rounds to an integer, and saturates. The value must not be a NaN.
HELPER __noinline__ uint64_t round_to_unsigned(Real value, Mode mode, uint64_t most) {
  Real whole = round_real(value, INTEGRAL, mode);
  if (!LESS(0.0, whole)) {
    return 0;
  }
  if (!LESS(whole, 0x1p64)) {
    return most;
  }
  Scaled x = scaled_of(whole);
  uint64_t result = x.exponent < 0 ? x.magnitude >> -x.exponent : x.magnitude << x.exponent;
  return result < most ? result : most;
}

HELPER __noinline__ int64_t round_to_signed(Real value, Mode mode, int64_t least, int64_t most) {
  Real whole = round_real(value, INTEGRAL, mode);
  uint64_t size =
      round_to_unsigned(real_abs(whole), mode, has_sign(whole) ? -(uint64_t)least : most);
  return (int64_t)(has_sign(whole) ? -size : size);
}

// An integer of any length, whose runs of equal bits often make a tie or an exact result.
HELPER uint64_t sample_integer(Test test, unsigned which) {
  uint64_t choices = random_bits(test.thread, which + 8);
  uint64_t bits = random_bits(test.thread, which) << (choices % 64) >> ((choices >> 8) % 64);
  return (choices >> 16) % 4 == 0 ? ~bits : bits;
}

// A number of either sign, with at most `precision` bits, and an exponent in the range.
HELPER __noinline__ Real sample_real(Test test, unsigned which, int precision, int least,
                                     int most) {
  uint64_t choices = random_bits(test.thread, which + 8);
  int length = choices % 2 ? precision : 1 + (int)((choices >> 8) % precision);
  uint64_t digits = (random_bits(test.thread, which) | (1ULL << 63)) >> (64 - length);
  int exponent = least + (int)((choices >> 24) % (most - least + 1));
  return round_scaled(choices & 2, digits, exponent - length + 1, BINARY64, NEAREST);
}

HELPER __noinline__ float sample_float(Test test, unsigned which, int precision, int least,
                                       int most) {
  return FLOAT(float_of(sample_real(test, which, precision, least, most)));
}

HELPER double sample_double(Test test, unsigned which, int precision, int least, int most) {
  return double_of(sample_real(test, which, precision, least, most));
}

#endif
