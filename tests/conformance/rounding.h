// IEEE 754's rounding in integer arithmetic: the reference for conversions and rounding modes.
#ifndef TESTS_CONFORMANCE_ROUNDING_H
#define TESTS_CONFORMANCE_ROUNDING_H

#include "test.h"

typedef enum { NEAREST, TOWARDS_ZERO, UP, DOWN } Mode;
typedef enum { BINARY16, BFLOAT16, BINARY32, BINARY64, INTEGRAL } Format;

// Expands check(suffix, mode, ...) for each of CUDA's four suffixes.
#define EACH_MODE(check, ...)                                                                      \
  check(_rn, NEAREST, __VA_ARGS__);                                                                \
  check(_rz, TOWARDS_ZERO, __VA_ARGS__);                                                           \
  check(_ru, UP, __VA_ARGS__);                                                                     \
  check(_rd, DOWN, __VA_ARGS__)

typedef struct {
  int precision;
  int least_exponent; // of the smallest subnormal
  double largest;
} Limits;

HELPER Limits limits_of(Format format) {
  static const Limits LIMITS[] = {{11, -24, 0x1.ffcp15},
                                  {8, -133, 0x1.fep127},
                                  {24, -149, 0x1.fffffep127},
                                  {53, -1074, 0x1.fffffffffffffp1023},
                                  {53, 0, 0x1.fffffffffffffp1023}};
  return LIMITS[format];
}

// For a normal result.
HELPER double power_of_two(int exponent) {
  return double_of_bits((uint64_t)(exponent + 1023) << 52);
}

HELPER int bit_length(uint64_t bits) {
  int length = 0;
  for (int step = 32; step > 0; step /= 2) {
    if (bits >> step) {
      bits >>= step;
      length += step;
    }
  }
  return length + (int)bits;
}

// Shifts right, and rounds. If the count is 64 or more, the magnitude must be below 2^62.
HELPER uint64_t drop_bits(uint64_t magnitude, int count, Mode mode, bool is_away) {
  count = count < 63 ? count : 63;
  uint64_t kept = magnitude >> count;
  uint64_t rest = magnitude - (kept << count);
  uint64_t tie = 1ULL << (count - 1);
  if (mode == NEAREST) {
    return kept + (rest > tie || (rest == tie && kept % 2 == 1));
  }
  return kept + (is_away && rest != 0);
}

// Rounds magnitude * 2^exponent.
HELPER __noinline__ double round_scaled(bool is_negative, uint64_t magnitude, int exponent,
                                        Format format, Mode mode) {
  Limits limits = limits_of(format);
  bool is_away = mode == (is_negative ? DOWN : UP);
  int last = exponent + bit_length(magnitude) - limits.precision;
  last = last > limits.least_exponent ? last : limits.least_exponent;
  double rounded = last > exponent ? (double)drop_bits(magnitude, last - exponent, mode, is_away) *
                                         power_of_two(last)
                                   : (double)magnitude * power_of_two(exponent);
  if (rounded > limits.largest) {
    rounded = mode == NEAREST || is_away ? INFINITY : limits.largest;
  }
  return is_negative ? -rounded : rounded;
}

HELPER double round_unsigned(uint64_t value, Format format, Mode mode) {
  return round_scaled(false, value, 0, format, mode);
}

HELPER double round_signed(int64_t value, Format format, Mode mode) {
  return round_scaled(value < 0, value < 0 ? -(uint64_t)value : value, 0, format, mode);
}

// For any value but a subnormal double.
HELPER double round_real(double value, Format format, Mode mode) {
  uint64_t bits = bits_of_double(value);
  int field = (int)((bits >> 52) & 0x7ff);
  if (field == 0 || field == 0x7ff) {
    return value;
  }
  uint64_t magnitude = (bits & ((1ULL << 52) - 1)) | (1ULL << 52);
  return round_scaled(bits >> 63, magnitude, field - 1075, format, mode);
}

// Rounds to an integer, and saturates. The value must not be a NaN.
HELPER int64_t round_to_signed(double value, Mode mode, int64_t least, int64_t most) {
  double whole = round_real(value, INTEGRAL, mode);
  if (whole <= (double)least) {
    return least;
  }
  return whole >= (double)most ? most : (int64_t)whole;
}

HELPER uint64_t round_to_unsigned(double value, Mode mode, uint64_t most) {
  double whole = round_real(value, INTEGRAL, mode);
  if (whole <= 0) {
    return 0;
  }
  return whole >= (double)most ? most : (uint64_t)whole;
}

// An integer of any length, whose runs of equal bits often make a tie or an exact result.
HELPER uint64_t sample_integer(Test test, unsigned which) {
  uint64_t choices = random_bits(test.thread, which + 8);
  uint64_t bits = random_bits(test.thread, which) << (choices % 64) >> ((choices >> 8) % 64);
  return (choices >> 16) % 4 == 0 ? ~bits : bits;
}

// A number of either sign, with at most `precision` bits, and an exponent in the range.
HELPER double sample_real(Test test, unsigned which, int precision, int least, int most) {
  uint64_t choices = random_bits(test.thread, which + 8);
  int length = choices % 2 ? precision : 1 + (int)((choices >> 8) % precision);
  uint64_t digits = (random_bits(test.thread, which) | (1ULL << 63)) >> (64 - length);
  int exponent = least + (int)((choices >> 24) % (most - least + 1));
  double magnitude = (double)digits * power_of_two(exponent - length + 1);
  return choices & 2 ? -magnitude : magnitude;
}

#endif
