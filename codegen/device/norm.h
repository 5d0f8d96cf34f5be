// The length of a vector, or its reciprocal. Scaling keeps the squares from overflow and underflow.
#ifndef CODEGEN_DEVICE_NORM_H
#define CODEGEN_DEVICE_NORM_H

#include "codegen/device/real.h"

INLINE Real length_of(int count, const Real *values, bool is_reciprocal) {
#pragma clang fp contract(on)
  Real largest = 0;
  for (int i = 0; i < count; i++) {
    largest = fmax(largest, fabs(values[i]));
  }
  int exponent = clamp(exponent_of(largest), MIN_EXPONENT, -MIN_EXPONENT);
  Real shrink = power_of_two(-exponent);
  Real sum = 0;
  for (int i = 0; i < count; i++) {
    Real scaled = values[i] * shrink;
    sum = scaled * scaled + sum;
  }
  // As for hypot, an infinity wins over a NaN.
  sum = largest == INFINITY ? INFINITY : sum;
  return is_reciprocal ? REAL(rsqrt)(sum) * shrink : sqrt(sum) * power_of_two(exponent);
}

#endif
