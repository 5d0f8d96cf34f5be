// Checks of a maths function in both its forms: NAMEf on floats, and NAME on doubles. Every
// argument is a number that a float holds, and the inexact results were worked out to 50 digits.
#ifndef TESTS_CONFORMANCE_MATHS_H
#define TESTS_CONFORMANCE_MATHS_H

#include "rounding.h"

#define WITH_1(Input, x) Input(x)
#define WITH_2(Input, x, y) Input(x), Input(y)
#define WITH_3(Input, x, y, z) Input(x), Input(y), Input(z)
#define WITH_4(Input, x, y, z, w) Input(x), Input(y), Input(z), Input(w)
#define FIFTH(first, second, third, fourth, fifth, ...) fifth
#define EACH_AS(Input, ...) FIFTH(__VA_ARGS__, WITH_4, WITH_3, WITH_2, WITH_1, )(Input, __VA_ARGS__)

HELPER double last_place(double value, Format format) {
  int exponent = (int)((bits_of_double(value) >> 52) & 0x7ff) - 1023;
  return power_of_two(exponent + 1 - limits_of(format).precision);
}

// The including file sets ULPS, the error allowed in units in the last place.
#define NEAR(format, got, wanted) WITHIN(last_place(wanted, format) * ULPS, got, wanted)

#define ABOUT(wanted, name, ...)                                                                   \
  NEAR(BINARY32, name##f(EACH_AS(FLOAT, __VA_ARGS__)), wanted);                                    \
  NEAR(BINARY64, name(EACH_AS(DOUBLE, __VA_ARGS__)), wanted)

#define GIVES(wanted, name, ...)                                                                   \
  EXACTLY(name##f(EACH_AS(FLOAT, __VA_ARGS__)), wanted);                                           \
  EXACTLY(name(EACH_AS(DOUBLE, __VA_ARGS__)), wanted)

#endif
