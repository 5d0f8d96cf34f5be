// Lets one source serve float and double: the build compiles it once with each as `Real`. The
// float code uses no double, which some GPUs lack.
#ifndef CODEGEN_DEVICE_REAL_H
#define CODEGEN_DEVICE_REAL_H

#include <gpucc/device/builtins.h>

#ifndef IS_FLOAT
#define IS_FLOAT 1
#endif

#if IS_FLOAT
typedef float Real;
typedef unsigned Bits;
#define BY_TYPE(for_float, for_double) for_float
#else
typedef double Real;
typedef unsigned long Bits;
#define BY_TYPE(for_float, for_double) for_double
#endif

enum {
  PRECISION = BY_TYPE(24, 53),
  FRACTION_BITS = PRECISION - 1,
  MAX_EXPONENT = BY_TYPE(127, 1023), // also the bias
  MIN_EXPONENT = 1 - MAX_EXPONENT,
};

#define PI ((Real)3.14159265358979323846)
#define INFINITY ((Real)__builtin_inff())
#define NAN ((Real)__builtin_nanf(""))

// The builtin of that name for Real, to call or to define.
#define REAL(name) BY_TYPE(__gpucc_builtin_##name##f, __gpucc_builtin_##name)

#define INLINE static inline __attribute__((always_inline, unused))

#define ceil __builtin_elementwise_ceil
#define copysign(x, y) __builtin_elementwise_copysign((Real)(x), (Real)(y))
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define fma(x, y, z) __builtin_elementwise_fma((Real)(x), (Real)(y), (Real)(z))
#define fmax(x, y) __builtin_elementwise_maxnum((Real)(x), (Real)(y))
#define fmin(x, y) __builtin_elementwise_minnum((Real)(x), (Real)(y))
#define isnan __builtin_isnan
#define rint __builtin_elementwise_rint
#define signbit __builtin_signbit
#define sqrt __builtin_elementwise_sqrt
#define trunc __builtin_elementwise_trunc

INLINE bool isfinite(Real x) {
  return fabs(x) < INFINITY;
}

INLINE Bits bits_of(Real x) {
  return __builtin_bit_cast(Bits, x);
}

INLINE Real from_bits(Bits bits) {
  return __builtin_bit_cast(Real, bits);
}

INLINE int clamp(int n, int least, int greatest) {
  return __builtin_elementwise_min(__builtin_elementwise_max(n, least), greatest);
}

// For n from MIN_EXPONENT to MAX_EXPONENT.
INLINE Real power_of_two(int n) {
  return from_bits((Bits)(n + MAX_EXPONENT) << FRACTION_BITS);
}

// The floor of log2 |x|, for a finite x other than 0.
INLINE int exponent_of(Real x) {
  int shift = fabs(x) < power_of_two(MIN_EXPONENT) ? PRECISION : 0;
  return (int)(bits_of(fabs(x) * power_of_two(shift)) >> FRACTION_BITS) - MAX_EXPONENT - shift;
}

// x * 2^n, rounded once: a step down stops short of the subnormals, unless the rest gives 0 anyway.
INLINE Real scale(Real x, int n) {
#pragma unroll
  for (int i = 0; i < 2; i++) {
    int step = n < MIN_EXPONENT ? MIN_EXPONENT + PRECISION : 0;
    step = n > MAX_EXPONENT ? MAX_EXPONENT : step;
    x *= power_of_two(step);
    n -= step;
  }
  return x * power_of_two(clamp(n, MIN_EXPONENT, MAX_EXPONENT));
}

// The multiplications are fused only where that is fast.
INLINE Real horner(Real x, const Real *terms, int count) {
#pragma clang fp contract(on)
  Real sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; i--) {
    sum = sum * x + terms[i];
  }
  return sum;
}
#define POLYNOMIAL(x, terms) horner(x, terms, sizeof(terms) / sizeof(Real))

// A number of twice the precision: `low` is what rounding to `high` leaves out.
typedef struct {
  Real high, low;
} Wide;

INLINE Wide exact_sum(Real x, Real y) {
  Real sum = x + y;
  Real from_y = sum - x;
  return (Wide){sum, (x - (sum - from_y)) + (y - from_y)};
}

INLINE Wide exact_product(Real x, Real y) {
  Real product = x * y;
  return (Wide){product, fma(x, y, -product)};
}

#endif
