// For the tests of a 16-bit floating-point type. The including file defines Narrow, Pair, FORMAT,
// BOTH_HALVES, and NAMED(before, after), which puts the type's name into an intrinsic's.
#ifndef TESTS_CONFORMANCE_NARROW_H
#define TESTS_CONFORMANCE_NARROW_H

#include "rounding.h"

#define SWEEP .blocks = 16, .threads = 128

#define FROM_BITS NAMED(__ushort_as_, )
#define TO_BITS NAMED(__, _as_ushort)
#define MAKE_PAIR NAMED(__halves2, 2)

HELPER __noinline__ Real value_of(Narrow number) {
  return real_of_bits(TO_BITS(number), FORMAT);
}

HELPER __noinline__ Real rounded(Real exact) {
  return round_real(exact, FORMAT, NEAREST);
}

// For a value that the type holds.
#define NARROW(value) NAMED(__float2, )(FLOAT(value))
#define PAIR(low, high) MAKE_PAIR(NARROW(low), NARROW(high))

#define IS(got, wanted) EXACTLY(value_of(got), wanted)
#define PAIR_IS(got, low, high)                                                                    \
  do {                                                                                             \
    Pair pair = got;                                                                               \
    IS(pair.x, low);                                                                               \
    IS(pair.y, high);                                                                              \
  } while (0)

// Operands 0 and 1 of the first 256 threads are all pairs of awkward numbers. Of the rest, half are
// any bits, and half are near enough to 1 for sums to round.
HELPER __noinline__ Narrow sample(Test test, unsigned which) {
  unsigned least_normal = 1U << (limits_of(FORMAT).precision - 1);
  unsigned infinity = 0x8000 - least_normal;
  unsigned one = 0x4000 - least_normal;
  const unsigned awkward[] = {0, 1, least_normal, one, one + 1, infinity - 1, infinity, 0x7fff};
  unsigned bits = (unsigned)random_bits(test.thread, which);
  if (test.thread < 256 && which < 2) {
    unsigned index = (test.thread >> (4 * which)) % 16;
    bits = awkward[index / 2] | (index % 2) << 15;
  } else if (test.thread % 2) {
    bits = (bits & 0x8000) | (one - 4 * least_normal + bits % (8 * least_normal));
  }
  excuse_if(test.result, is_subnormal_float(real_of_bits((unsigned short)bits, FORMAT)));
  return FROM_BITS((unsigned short)bits);
}

#endif
