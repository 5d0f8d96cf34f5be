// Elementary functions of Reals, from their series: the reference for approximations of floats.
#ifndef TESTS_CONFORMANCE_SERIES_H
#define TESTS_CONFORMANCE_SERIES_H

#include "real.h"

#define LOG_OF_2 0.6931471805599453
#define LOG_OF_10 2.302585092994046

// For |x| < 70, with a relative error below 2^-40.
HELPER __noinline__ Real real_exp(Real x) {
  enum { HALVINGS = 8, TERMS = 13 };
  Real small = PRODUCT(x, power_of_two(-HALVINGS));
  Real result = real_of(1.0);
  for (int n = TERMS; n > 0; n--) {
    result = SUM(1.0, PRODUCT(result, QUOTIENT(small, n)));
  }
  for (int i = 0; i < HALVINGS; i++) {
    result = PRODUCT(result, result);
  }
  return result;
}

// The rest have an absolute error below 2^-40. This one is for a positive x below 2^100.
HELPER __noinline__ Real real_log(Real x) {
  enum { LAST_POWER = 29 };
  int exponent = scaled_of(x).exponent + 52;
  Real fraction = PRODUCT(x, power_of_two(-exponent));
  Real z = QUOTIENT(DIFFERENCE(fraction, 1.0), SUM(fraction, 1.0));
  Real result = real_of(0.0);
  for (int n = LAST_POWER; n > 0; n -= 2) {
    result = SUM(QUOTIENT(2.0, n), PRODUCT(result, PRODUCT(z, z)));
  }
  return SUM(PRODUCT(result, z), PRODUCT(exponent, LOG_OF_2));
}

// 1 - x^2 / (first * (first + 1)) * (1 - ...), for |x| < 4.
HELPER __noinline__ Real alternating_series(Real x, int first) {
  enum { TERMS = 15 };
  Real result = real_of(1.0);
  for (int n = first + 2 * TERMS; n > 0; n -= 2) {
    result = DIFFERENCE(1.0, PRODUCT(result, QUOTIENT(PRODUCT(x, x), n * (n + 1))));
  }
  return result;
}

HELPER Real real_sin(Real x) {
  return PRODUCT(x, alternating_series(x, 2));
}

HELPER Real real_cos(Real x) {
  return alternating_series(x, 1);
}

HELPER Real real_tanh(Real x) {
  Real growth = real_exp(SUM(x, x));
  return QUOTIENT(DIFFERENCE(growth, 1.0), SUM(growth, 1.0));
}

#endif
