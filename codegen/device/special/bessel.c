// Bessel functions. Those of orders 0 and 1 have one form below 2, one up to 8 that has their zeros
// as factors, and Hankel's from there on. The higher orders follow by recurrence.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/bessel.h"

enum { SMALL = 2, MIDDLE = 5, LARGE = 8 };

// A zero is the sum of two numbers.
INLINE Real distance(Real x, const Real *zero) {
  return (x - zero[0]) - zero[1];
}

#define BETWEEN(x, name)                                                                           \
  (distance(x, name##_ZEROS) * distance(x, name##_ZEROS + 2) * distance(x, name##_ZEROS + 4) *     \
   POLYNOMIAL((x) - MIDDLE, name##_MIDDLE))

// J(x) + i Y(x) = (P + i Q) e^(i phase) sqrt(2 / x), where the phase is x - (2 order + 1) pi / 4.
// `lag` counts the quarter turns beyond the first eighth: the order, and one more for Y.
INLINE Real hankel(Real x, int order, int lag) {
#pragma clang fp contract(on)
  Real reciprocal = 1 / x;
  Real square = reciprocal * reciprocal;
  Real p = order == 0 ? POLYNOMIAL(square, P0) : POLYNOMIAL(square, P1);
  Real q = (order == 0 ? POLYNOMIAL(square, Q0) : POLYNOMIAL(square, Q1)) * reciprocal;
  Real sine = REAL(sin)(x);
  Real cosine = REAL(cos)(x);
  Real wave = lag % 2 == 0 ? p * (sine + cosine) - q * (sine - cosine)
                           : p * (sine - cosine) + q * (sine + cosine);
  return x == INFINITY ? 0 : (lag == 2 ? -wave : wave) / sqrt(x);
}

Real REAL(j0)(Real x) {
  x = fabs(x);
  if (x < SMALL) {
    return POLYNOMIAL(x * x, J0_SMALL);
  }
  return x < LARGE ? BETWEEN(x, J0) : hankel(x, 0, 0);
}

Real REAL(j1)(Real x) {
  Real size = fabs(x);
  if (size < SMALL) {
    return x * POLYNOMIAL(x * x, J1_SMALL);
  }
  return copysign(1, x) * (size < LARGE ? BETWEEN(size, J1) : hankel(size, 1, 1));
}

// 2 / pi * log(x / zero), which is what makes Y singular at 0.
INLINE Real singularity(Real x, const Real *zero) {
  Real logarithm = x > zero[0] / 2 ? REAL(log1p)(distance(x, zero) / zero[0])
                                   : REAL(log)(x) - REAL(log)(zero[0]);
  return 2 / PI * logarithm;
}

// x^2 - zero^2
INLINE Real square_distance(Real x, const Real *zero) {
  return distance(x, zero) * (x + zero[0]);
}

Real REAL(y0)(Real x) {
  if (x < SMALL) {
    return fma(singularity(x, Y0_ZEROS), POLYNOMIAL(x * x, J0_SMALL),
               square_distance(x, Y0_ZEROS) * POLYNOMIAL(x * x, Y0_SMALL));
  }
  return x < LARGE ? BETWEEN(x, Y0) : hankel(x, 0, 1);
}

Real REAL(y1)(Real x) {
  if (x == 0) {
    return -INFINITY;
  }
  if (x < SMALL) {
    return fma(singularity(x, Y1_ZEROS), x * POLYNOMIAL(x * x, J1_SMALL),
               square_distance(x, Y1_ZEROS) * POLYNOMIAL(x * x, Y1_SMALL) / x);
  }
  return x < LARGE ? BETWEEN(x, Y1) : hankel(x, 1, 2);
}

// From orders 0 and 1 to order n. This is stable for Y, and for J while the order is below x.
static Real recur(int n, Real x, Real current, Real next) {
  for (int order = 1; order < n && isfinite(next); order++) {
    Real previous = current;
    current = next;
    next = fma(2 * (Real)order / x, current, -previous);
  }
  return n == 0 ? current : next;
}

// J(n, x) / J(base, x). Downward, the ratio of neighbours soon forgets how it started.
static Real decay(int n, int base, Real x) {
  Real ratio = 0;
  Real product = 1;
  for (long order = n + 16L + 3L * (int)sqrt((Real)n); order > base; order--) {
    ratio = x / fma(-x, ratio, 2 * (Real)order);
    product *= order <= n ? ratio : 1;
  }
  return product;
}

// As in CUDA, a negative order gives a NaN.
Real REAL(jn)(int n, Real x) {
  if (n < 0 || isnan(x)) {
    return NAN;
  }
  Real size = fabs(x);
  int base = size < (Real)n ? (int)size : n;
  Real result = recur(base, size, REAL(j0)(size), REAL(j1)(size));
  result *= base < n ? decay(n, base, size) : 1;
  return signbit(x) && n % 2 ? -result : result;
}

Real REAL(yn)(int n, Real x) {
  return n < 0 ? NAN : recur(n, x, REAL(y0)(x), REAL(y1)(x));
}
