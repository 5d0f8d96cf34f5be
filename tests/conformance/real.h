// Real, a double that is worked on in integer arithmetic. Checks and references use it, so that
// they need no double of the device, and do not depend on its floating point.
#ifndef TESTS_CONFORMANCE_REAL_H
#define TESTS_CONFORMANCE_REAL_H

#include "dialect.h"

#include <stdint.h>

// ---- Bits, without the intrinsics under test ----

#define DEFINE_REINTERPRETATION(name, To, From)                                                    \
  HELPER To name(From value) {                                                                     \
    union {                                                                                        \
      From from;                                                                                   \
      To to;                                                                                       \
    } both = {value};                                                                              \
    return both.to;                                                                                \
  }
DEFINE_REINTERPRETATION(bits_of_float, uint32_t, float)
DEFINE_REINTERPRETATION(bits_of_double, uint64_t, double)
DEFINE_REINTERPRETATION(float_of_bits, float, uint32_t)
DEFINE_REINTERPRETATION(double_of_bits, double, uint64_t)

HELPER __noinline__ int bit_length(uint64_t bits) {
  int length = 0;
  for (int step = 32; step > 0; step /= 2) {
    int shift = bits >> step ? step : 0;
    bits >>= shift;
    length += shift;
  }
  return length + (int)bits;
}

// ---- Signs, classes and order ----

// C++ keeps it from being taken for an integer. In C, a struct would double the time to build at
// -O0.
#ifdef __cplusplus
enum class Real : uint64_t {};
#else
typedef uint64_t Real;
#endif

#define BITS(real) ((uint64_t)(real))

#define REAL_SIGN (1ULL << 63)
#define REAL_INFINITY (0x7ffULL << 52)
#define REAL_NAN (0xfffULL << 51)

HELPER Real with_sign(bool is_negative, uint64_t unsigned_bits) {
  return (Real)((uint64_t)is_negative << 63 | unsigned_bits);
}

HELPER bool has_sign(Real x) {
  return BITS(x) >> 63;
}

HELPER Real real_abs(Real x) {
  return (Real)(BITS(x) & ~REAL_SIGN);
}

HELPER Real real_negate(Real x) {
  return (Real)(BITS(x) ^ REAL_SIGN);
}

HELPER bool is_zero(Real x) {
  return (BITS(x) & ~REAL_SIGN) == 0;
}

HELPER bool is_infinite(Real x) {
  return (BITS(x) & ~REAL_SIGN) == REAL_INFINITY;
}

HELPER bool is_nan(Real x) {
  return (BITS(x) & ~REAL_SIGN) > REAL_INFINITY;
}

HELPER bool is_finite(Real x) {
  return (BITS(x) & ~REAL_SIGN) < REAL_INFINITY;
}

HELPER int64_t rank_of(Real x) {
  int64_t magnitude = (int64_t)(BITS(x) & ~REAL_SIGN);
  return has_sign(x) ? -magnitude : magnitude;
}

HELPER __noinline__ bool real_less(Real x, Real y) {
  return !is_nan(x) & !is_nan(y) & (rank_of(x) < rank_of(y));
}

HELPER __noinline__ bool real_equal(Real x, Real y) {
  return !is_nan(x) & (rank_of(x) == rank_of(y));
}

// ---- Formats ----

typedef enum { BINARY16, BFLOAT16, BINARY32, BINARY64, INTEGRAL } Format;

typedef struct {
  int width, precision;
  int least_exponent;    // of the smallest subnormal
  int overflow_exponent; // of the first power of two that is too large
} Limits;

HELPER Limits limits_of(Format format) {
  static const Limits LIMITS[] = {{16, 11, -24, 16},
                                  {16, 8, -133, 128},
                                  {32, 24, -149, 128},
                                  {64, 53, -1074, 1024},
                                  {64, 53, 0, 1024}};
  return LIMITS[format];
}

// The number magnitude * 2^exponent.
typedef struct {
  uint64_t magnitude;
  int exponent;
} Scaled;

// The exponent of the last digit that the format has for this number.
HELPER int last_exponent(Scaled x, Limits limits) {
  int last = x.exponent + bit_length(x.magnitude) - limits.precision;
  return last > limits.least_exponent ? last : limits.least_exponent;
}

// For a number that the format holds. The leading digit of a normal one carries into the exponent.
HELPER __noinline__ uint64_t encode(Scaled x, Limits limits) {
  if (x.magnitude == 0) {
    return 0;
  }
  int last = last_exponent(x, limits);
  uint64_t digits =
      last > x.exponent ? x.magnitude >> (last - x.exponent) : x.magnitude << (x.exponent - last);
  return ((uint64_t)(last - limits.least_exponent) << (limits.precision - 1)) + digits;
}

// For the bits of a finite number, without its sign.
HELPER Scaled decode(uint64_t bits, Limits limits) {
  uint64_t field = bits >> (limits.precision - 1);
  uint64_t steps = field - (field != 0);
  Scaled x = {bits - (steps << (limits.precision - 1)), limits.least_exponent + (int)steps};
  return x;
}

// For a finite number. The magnitude has 53 bits, or is 0.
HELPER __noinline__ Scaled scaled_of(Real x) {
  Scaled scaled = decode(BITS(x) & ~REAL_SIGN, limits_of(BINARY64));
  int shift = 53 - bit_length(scaled.magnitude);
  scaled.magnitude <<= shift;
  scaled.exponent -= shift;
  return scaled;
}

HELPER __noinline__ Real real_of_bits(uint64_t bits, Format format) {
  Limits limits = limits_of(format);
  uint64_t sign = 1ULL << (limits.width - 1);
  uint64_t infinity = sign - (1ULL << (limits.precision - 1));
  uint64_t rest = bits & ~sign;
  if (rest >= infinity) {
    return with_sign(bits & sign, rest == infinity ? REAL_INFINITY : REAL_NAN);
  }
  return with_sign(bits & sign, encode(decode(rest, limits), limits_of(BINARY64)));
}

// ---- Rounding ----

typedef enum { NEAREST, TOWARDS_ZERO, UP, DOWN } Mode;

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
HELPER __noinline__ Real round_scaled(bool is_negative, uint64_t magnitude, int exponent,
                                      Format format, Mode mode) {
  Limits limits = limits_of(format);
  bool is_away = mode == (is_negative ? DOWN : UP);
  Scaled x = {magnitude, exponent};
  int last = last_exponent(x, limits);
  if (last > exponent) {
    x.magnitude = drop_bits(magnitude, last - exponent, mode, is_away);
    x.exponent = last;
  }
  if (x.magnitude != 0 && x.exponent + bit_length(x.magnitude) > limits.overflow_exponent) {
    if (mode == NEAREST || is_away) {
      return with_sign(is_negative, REAL_INFINITY);
    }
    x.magnitude = (1ULL << limits.precision) - 1;
    x.exponent = limits.overflow_exponent - limits.precision;
  }
  return with_sign(is_negative, encode(x, limits_of(BINARY64)));
}

HELPER Real round_unsigned(uint64_t value, Format format, Mode mode) {
  return round_scaled(false, value, 0, format, mode);
}

HELPER __noinline__ Real round_signed(int64_t value, Format format, Mode mode) {
  return round_scaled(value < 0, value < 0 ? -(uint64_t)value : value, 0, format, mode);
}

HELPER __noinline__ Real round_real(Real x, Format format, Mode mode) {
  if (!is_finite(x)) {
    return x;
  }
  Scaled scaled = scaled_of(x);
  return round_scaled(has_sign(x), scaled.magnitude, scaled.exponent, format, mode);
}

// ---- From and to C's types ----

OVERLOADED Real real_of(Real x) {
  return x;
}

// A constant of this type costs the device nothing, as only its bits are left.
OVERLOADED Real real_of(double x) {
  return (Real)bits_of_double(x);
}

OVERLOADED __noinline__ Real real_of(float x) {
  return real_of_bits(bits_of_float(x), BINARY32);
}

#define DEFINE_REAL_OF_INTEGER(Type)                                                               \
  OVERLOADED __noinline__ Real real_of(Type x) {                                                   \
    return round_signed(x, BINARY64, NEAREST);                                                     \
  }
DEFINE_REAL_OF_INTEGER(int)
DEFINE_REAL_OF_INTEGER(unsigned)
DEFINE_REAL_OF_INTEGER(long)
DEFINE_REAL_OF_INTEGER(long long)

HELPER double double_of(Real x) {
  return double_of_bits(BITS(x));
}

// Rounds to nearest.
HELPER __noinline__ float float_of(Real x) {
  Real rounded = round_real(x, BINARY32, NEAREST);
  uint32_t sign = (uint32_t)has_sign(x) << 31;
  if (!is_finite(rounded)) {
    return float_of_bits(sign | (is_nan(x) ? 0x7fc00000 : 0x7f800000));
  }
  return float_of_bits(sign | (uint32_t)encode(scaled_of(rounded), limits_of(BINARY32)));
}

// For a normal result.
HELPER Real power_of_two(int exponent) {
  return (Real)((uint64_t)(exponent + 1023) << 52);
}

// ---- IEEE 754's arithmetic, rounded to nearest ----

// The magnitude has some digits to spare, and the last of them stands for all that were lost.
HELPER Real nearest_real(bool is_negative, uint64_t magnitude, bool has_lost, int exponent) {
  return round_scaled(is_negative, magnitude | has_lost, exponent, BINARY64, NEAREST);
}

HELPER __noinline__ Real real_add(Real x, Real y) {
  enum { SPARE = 8 };
  bool is_ordered = BITS(real_abs(x)) >= BITS(real_abs(y));
  Real large = (Real)(is_ordered ? BITS(x) : BITS(y));
  Real small = (Real)(is_ordered ? BITS(y) : BITS(x));
  if (BITS(x) == BITS(real_negate(y))) {
    return (Real)(is_finite(x) ? 0 : REAL_NAN);
  }
  if (!is_finite(large)) {
    return large;
  }
  Scaled a = scaled_of(large);
  Scaled b = scaled_of(small);
  int distance = a.exponent - b.exponent < 63 ? a.exponent - b.exponent : 63;
  uint64_t term = b.magnitude << SPARE >> distance;
  term |= term << distance != b.magnitude << SPARE;
  uint64_t total = (a.magnitude << SPARE) + (has_sign(x) == has_sign(y) ? term : -term);
  return nearest_real(has_sign(large), total, false, a.exponent - SPARE);
}

HELPER __noinline__ Real real_multiply(Real x, Real y) {
  bool is_negative = has_sign(x) != has_sign(y);
  if (!is_finite(x) || !is_finite(y)) {
    bool is_invalid = is_nan(x) | is_nan(y) | is_zero(x) | is_zero(y);
    return with_sign(is_negative, is_invalid ? REAL_NAN : REAL_INFINITY);
  }
  Scaled a = scaled_of(x);
  Scaled b = scaled_of(y);
  uint64_t a_low = (uint32_t)a.magnitude;
  uint64_t b_low = (uint32_t)b.magnitude;
  uint64_t low = a_low * b_low;
  uint64_t middle = (a.magnitude >> 32) * b_low + a_low * (b.magnitude >> 32) + (low >> 32);
  uint64_t high = (a.magnitude >> 32) * (b.magnitude >> 32);
  // The first 60 of 106 bits.
  return nearest_real(is_negative, (high << 18) + (middle >> 14), middle << 50 | low << 32,
                      a.exponent + b.exponent + 46);
}

HELPER __noinline__ Real real_divide(Real x, Real y) {
  enum { STEPS = 6, STEP_BITS = 10 };
  bool is_negative = has_sign(x) != has_sign(y);
  if (is_nan(x) | is_nan(y) | (is_zero(x) & is_zero(y)) | (is_infinite(x) & is_infinite(y))) {
    return (Real)REAL_NAN;
  }
  if (is_infinite(x) | is_zero(y) | is_infinite(y)) {
    return with_sign(is_negative, is_infinite(y) ? 0 : REAL_INFINITY);
  }
  Scaled a = scaled_of(x);
  Scaled b = scaled_of(y);
  uint64_t digits = 0;
  uint64_t rest = a.magnitude;
  for (int step = 0; step < STEPS; step++) {
    digits = (digits << STEP_BITS) + (rest << STEP_BITS) / b.magnitude;
    rest = (rest << STEP_BITS) % b.magnitude;
  }
  return nearest_real(is_negative, digits, rest, a.exponent - b.exponent - STEPS * STEP_BITS);
}

// Each step brings down two bits, and finds one.
HELPER __noinline__ Real real_root(Real x) {
  enum { PAIRS = 27, MORE_PAIRS = 30 };
  if (is_zero(x) | has_sign(x) | !is_finite(x)) {
    return (Real)(has_sign(x) && !is_zero(x) ? REAL_NAN : BITS(x));
  }
  Scaled a = scaled_of(x);
  int odd = a.exponent & 1;
  uint64_t pairs = a.magnitude << odd << (64 - 2 * PAIRS);
  uint64_t digits = 0;
  uint64_t rest = 0;
  for (int step = 0; step < PAIRS + MORE_PAIRS; step++, pairs <<= 2) {
    rest = rest << 2 | pairs >> 62;
    bool fits = rest > digits << 2;
    rest -= fits ? digits << 2 | 1 : 0;
    digits = digits << 1 | fits;
  }
  return nearest_real(false, digits, rest, (a.exponent - odd) / 2 - MORE_PAIRS);
}

// The operands are Reals, or numbers of any type.
#define SUM(x, y) real_add(real_of(x), real_of(y))
#define DIFFERENCE(x, y) real_add(real_of(x), real_negate(real_of(y)))
#define PRODUCT(x, y) real_multiply(real_of(x), real_of(y))
#define QUOTIENT(x, y) real_divide(real_of(x), real_of(y))
#define ROOT(x) real_root(real_of(x))
#define LESS(x, y) real_less(real_of(x), real_of(y))
#define EQUAL(x, y) real_equal(real_of(x), real_of(y))

#endif
