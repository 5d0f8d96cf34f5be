// Arguments for maths functions: special values, and random ones of every size.
#ifndef TESTS_RUN_MATHS_ARGUMENTS_H
#define TESTS_RUN_MATHS_ARGUMENTS_H

#include "../harness.h"
#include "sample.h"

#include <float.h>
#include <math.h>

typedef enum { NARROW, WIDE, TYPE_COUNT } Type;

static const double SPECIAL[] = {0,    -0.0,     1,         -1,      2,    0.5,
                                 -2.5, 3,        1e-42,     1e-310,  1e30, 1e300,
                                 -1e9, INFINITY, -INFINITY, FLT_MAX, NAN,  88.5};
enum { SPECIAL_COUNT = LENGTH(SPECIAL), MAX_ORDER = 16 };

static inline int random_between(int least, int greatest) {
  return least + (int)(random_bits() % (unsigned)(greatest - least + 1));
}

static inline double random_argument(Type type) {
  int precision = type == WIDE ? DBL_MANT_DIG : FLT_MANT_DIG;
  int range = type == WIDE ? DBL_MAX_EXP : FLT_MAX_EXP;
  double fraction = random_bits() * 0x1p-32;
  fraction += random_bits() * 0x1p-64;
  double sign = random_bits() % 2 ? 1 : -1;
  switch (random_bits() % 4) {
  case 0:
    return sign * ldexp(1 + fraction, random_between(2 - range - precision, range - 1));
  case 1:
    return sign * ldexp(1 + fraction, random_between(-6, 9));
  case 2:
    return sign * fraction * (random_bits() % 2 ? 2 : 12);
  default:
    return random_between(-6, 6) / 2.0 + sign * ldexp(fraction, -random_between(1, precision));
  }
}

// The first samples are all pairs of special values.
static inline Sample make_sample(size_t index) {
  Sample sample = {.n = random_between(0, MAX_ORDER)};
  size_t specials[] = {index % SPECIAL_COUNT, index / SPECIAL_COUNT, random_bits() % SPECIAL_COUNT,
                       random_bits() % SPECIAL_COUNT};
  bool is_special = specials[1] < SPECIAL_COUNT;
  for (int i = 0; i < MAX_ARITY; i++) {
    sample.wide[i] = is_special ? SPECIAL[specials[i]] : random_argument(WIDE);
    sample.narrow[i] = (float)(is_special ? SPECIAL[specials[i]] : random_argument(NARROW));
  }
  return sample;
}

#endif
