// The complementary error function, the normal distribution, and their inverses.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/error.h"

#define SQRT_2 ((Real)1.41421356237309504880)
#define RECIPROCAL_SQRT_PI ((Real)0.56418958354775628695)
#define HALF ((Real)0.5)

// Beyond this, exp(-x^2 / 2) is 0.
#define FAR BY_TYPE(15, 40)

// Beyond this, 2 exp(x^2) overflows, and up to it exp(x^2) does not.
#define OVERFLOW_ROOT BY_TYPE(9.4F, 26.64)

INLINE Real estimate_reciprocal(Real x) {
  return BY_TYPE(__gpucc_builtin_fast_dividef(1, x), 1 / x);
}

// For x from 0 to 2^60. (x + 1/2) erfcx(x) varies little, and is close to a polynomial in
// (x - pivot) / (x + pivot). Each quotient is corrected by its remainder.
INLINE Real positive_erfcx(Real x) {
#pragma clang fp contract(on)
  const Real pivot = BY_TYPE(2, 4);
  Real reciprocal = estimate_reciprocal(x + pivot);
  Real ratio = (x - pivot) * reciprocal;
  ratio += fma(-ratio, x, fma(ratio + 1, -pivot, x)) * reciprocal;

  Real over_half = POLYNOMIAL(ratio, ERFCX);
  reciprocal = estimate_reciprocal(x + HALF);
  Real result = (over_half + HALF) * reciprocal;
  return result + (fma(-result, x, fma(-result, HALF, HALF)) + over_half) * reciprocal;
}

// exp would magnify the rounding of the product.
INLINE Real exp_of_product(Real x, Real y) {
#pragma clang fp contract(on)
  Wide product = exact_product(x, y);
  Real power = REAL(exp)(product.high);
  return power * product.low + power;
}

// Unlike fmin, this keeps a NaN.
INLINE Real magnitude_up_to(Real x, Real limit) {
  return fabs(x) > limit ? limit : fabs(x);
}

Real REAL(erfc)(Real x) {
  Real size = magnitude_up_to(x, FAR);
  Real tail = positive_erfcx(size) * exp_of_product(size, -size);
  return x < 0 ? 2 - tail : tail;
}

Real REAL(normcdf)(Real x) {
  Real size = magnitude_up_to(x, FAR);
  Real tail = HALF * positive_erfcx(size * (SQRT_2 / 2)) * exp_of_product(size, -size / 2);
  return x > 0 ? 1 - tail : tail;
}

Real REAL(erfcx)(Real x) {
  if (x > power_of_two(60)) {
    return RECIPROCAL_SQRT_PI / x;
  }
  if (x < -OVERFLOW_ROOT) {
    return INFINITY;
  }
  Real positive = positive_erfcx(fabs(x));
  return x < 0 ? 2 * exp_of_product(x, x) - positive : positive;
}

// erfinv(x), given also 1 - x^2, which the caller can compute without cancellation. Near 0 it is
// about x, and near 1 about the root of the depth.
INLINE Real inverse(Real x, Real rest) {
#pragma clang fp contract(on)
  Real depth = -REAL(log)(rest);
  if (depth < 4) {
    return x * POLYNOMIAL(depth - 2, INVERSE_CENTRE) + x;
  }
  Real root = copysign(sqrt(depth), x);
  if (depth < 36) {
    return root * POLYNOMIAL(fabs(root) - 4, INVERSE_SLOPE) + root;
  }
  return rest == 0 ? root : root * POLYNOMIAL(REAL(log)(depth) - 5, INVERSE_TAIL) + root;
}

Real REAL(erfinv)(Real x) {
  return copysign(inverse(x, fma(-x, x, 1)), x);
}

Real REAL(erfcinv)(Real x) {
  return inverse(1 - x, 2 * fma(-x, x / 2, x));
}

Real REAL(normcdfinv)(Real x) {
  const Real rest_of_sqrt_2 = BY_TYPE(0x1.9fcef4p-26F, -0x1.bdd3413b26456p-54);
  Real inverse = 0 - REAL(erfcinv)(2 * x);
  return isfinite(inverse) ? fma(inverse, SQRT_2, inverse * rest_of_sqrt_2) : inverse;
}
