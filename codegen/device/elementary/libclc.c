// The elementary functions that libclc computes well. The build links the two and keeps only these,
// which makes a library small enough to load for every compilation.
#include "codegen/device/real.h"

// libclc's functions have OpenCL's overloaded names.
#define UNARY(name)                                                                                \
  __attribute__((overloadable)) Real name(Real x);                                                 \
  __attribute__((flatten)) Real REAL(name)(Real x)
#define BINARY(name)                                                                               \
  __attribute__((overloadable)) Real name(Real x, Real y);                                         \
  __attribute__((flatten)) Real REAL(name)(Real x, Real y)

#define PLAIN(name)                                                                                \
  UNARY(name) {                                                                                    \
    return name(x);                                                                                \
  }
PLAIN(acos)
PLAIN(acosh)
PLAIN(asinh)
PLAIN(atanh)
PLAIN(cbrt)
PLAIN(cos)
PLAIN(cosh)
PLAIN(cospi)
PLAIN(log10)
PLAIN(log1p)
PLAIN(log2)
PLAIN(rsqrt)
PLAIN(sinh)
PLAIN(tanh)
#if !IS_FLOAT
PLAIN(log)
#endif

// For double, these lose the sign of a zero.
#define KEEP_ZERO(name)                                                                            \
  UNARY(name) {                                                                                    \
    Real result = name(x);                                                                         \
    return !IS_FLOAT && x == 0 ? x : result;                                                       \
  }
KEEP_ZERO(asin)
KEEP_ZERO(atan)
KEEP_ZERO(erf)
KEEP_ZERO(expm1)
KEEP_ZERO(sin)
KEEP_ZERO(tan)

// A zero has the sign of x. libclc's has the other at odd numbers.
UNARY(sinpi) {
  Real result = sinpi(x);
  return result == 0 ? copysign(result, x) : result;
}

// OpenCL lets these flush a subnormal float to zero, and C does not.
#define KEEP_SUBNORMALS(name, least, shift, of_minus_shift)                                        \
  UNARY(name) {                                                                                    \
    bool is_tiny = IS_FLOAT && x < (least);                                                        \
    return name(is_tiny ? x + (shift) : x) * (is_tiny ? (of_minus_shift) : 1);                     \
  }
KEEP_SUBNORMALS(exp, -87, 32, 0x1.c8465p-47F)
KEEP_SUBNORMALS(exp2, -126, 32, 0x1p-32F)
KEEP_SUBNORMALS(exp10, -37, 16, 1e-16F)

BINARY(atan2) {
  return atan2(x, y);
}

BINARY(hypot) {
  return hypot(x, y);
}

// For double it overflows inside for a huge y. From 2^64 on, every y gives the same result.
BINARY(pow) {
  const Real huge = 0x1p64F;
  return pow(x, !IS_FLOAT && fabs(y) > huge ? copysign(huge, y) : y);
}
