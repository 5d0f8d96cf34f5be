// The functions whose results C defines exactly.
#include "codegen/device/real.h"

// Long division. A digit has so few bits that the rounded quotient is at most 1 too large, and each
// remainder is exact.
Real REAL(fmod)(Real x, Real y) {
  const int digit_bits = PRECISION - 3;
  Real rest = fabs(x);
  y = fabs(y);
  if (!isfinite(x) || !(y > 0)) {
    return NAN;
  }
  while (rest >= y) {
    Real divisor = y;
    if (rest > y * power_of_two(digit_bits + 1)) {
      divisor = scale(y, exponent_of(rest) - exponent_of(y) - digit_bits);
    }
    rest = fma(-trunc(rest / divisor), divisor, rest);
    rest = rest < 0 ? rest + divisor : rest;
  }
  return copysign(rest, x);
}

// Dividing by 2y shows whether the quotient is even, which settles a tie.
Real REAL(remainder)(Real x, Real y) {
  y = fabs(y);
  Real rest = REAL(fmod)(fabs(x), 2 * y);
  if (2 * rest > y) {
    rest -= y;
    rest = 2 * rest >= y ? rest - y : rest;
  }
  return signbit(x) ? -rest : rest;
}

Real REAL(fdim)(Real x, Real y) {
  return x <= y ? 0 : x - y;
}

Real REAL(logb)(Real x) {
  if (x == 0) {
    return -INFINITY;
  }
  return isfinite(x) ? (Real)exponent_of(x) : fabs(x);
}

Real REAL(nextafter)(Real x, Real y) {
  if (isnan(x) || isnan(y)) {
    return x + y;
  }
  if (x == y) {
    return y;
  }
  if (x == 0) {
    return copysign(from_bits(1), y);
  }
  return from_bits((x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}
