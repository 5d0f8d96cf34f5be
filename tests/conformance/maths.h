// Checks of maths functions in either form: NAMEf on floats, or NAME on doubles. A header of such
// tests is included twice, with the macro Number as each type. Every argument is a number that a
// float holds, and the inexact results were worked out to 50 digits.
#ifndef TESTS_CONFORMANCE_MATHS_H
#define TESTS_CONFORMANCE_MATHS_H

#include "rounding.h"

#define WITH_1(Input, x) Input(x)
#define WITH_2(Input, x, y) Input(x), Input(y)
#define WITH_3(Input, x, y, z) Input(x), Input(y), Input(z)
#define WITH_4(Input, x, y, z, w) Input(x), Input(y), Input(z), Input(w)
#define FIFTH(first, second, third, fourth, fifth, ...) fifth
#define EACH_AS(Input, ...) FIFTH(__VA_ARGS__, WITH_4, WITH_3, WITH_2, WITH_1, )(Input, __VA_ARGS__)

#define PICK_float(for_float, for_double) for_float
#define PICK_double(for_float, for_double) for_double
#define PICKER_NAMED(Type) PICK_##Type
#define PICKER(Type) PICKER_NAMED(Type)
#define BY_TYPE(for_float, for_double) PICKER(Number)(for_float, for_double)

#define TYPED_TEST(name, ...) TEST(BY_TYPE(name, name##_with_doubles), __VA_ARGS__)
#define TYPED(function) BY_TYPE(function##f, function)
#define NUMBER(value) BY_TYPE(FLOAT(value), DOUBLE(value))

HELPER __noinline__ Real last_place(Real value, Format format) {
  int exponent = (int)((BITS(value) >> 52) & 0x7ff) - 1023;
  return power_of_two(exponent + 1 - limits_of(format).precision);
}

// The including file sets ULPS, the error allowed in units in the last place.
#define NEAR(got, wanted)                                                                          \
  WITHIN(PRODUCT(last_place(real_of(wanted), BY_TYPE(BINARY32, BINARY64)), (int)ULPS), got, wanted)

#define ABOUT(wanted, name, ...) NEAR(BY_TYPE(name##f, name)(EACH_AS(NUMBER, __VA_ARGS__)), wanted)
#define GIVES(wanted, name, ...)                                                                   \
  EXACTLY(BY_TYPE(name##f, name)(EACH_AS(NUMBER, __VA_ARGS__)), wanted)

#endif
