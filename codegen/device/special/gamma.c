// The gamma function and its logarithm.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/gamma.h"

// Beyond this on either side, the gamma function overflows or is 0.
#define FAR BY_TYPE(45, 190)

// start * first * (first + 1) * ..., with `count` factors, in twice the precision.
INLINE Wide rising_product(Real start, Real first, int count) {
  Wide product = {start, 0};
#pragma nounroll
  for (int i = 0; i < count; i++) {
    Real factor = first + (Real)i;
    Wide next = exact_product(product.high, factor);
    product = (Wide){next.high, fma(product.low, factor, next.low)};
  }
  return exact_sum(product.high, product.low);
}

// Gamma(x + 1) = x Gamma(x) leads from 1 + rest to x. Each factor is exact, and so nearly is their
// product, which Stirling's formula would not be.
Real REAL(tgamma)(Real x) {
  Real whole = rint(x);
  Real rest = x - whole;
  if (isnan(x) || (x < 0 && x == whole)) {
    return NAN;
  }
  if (fabs(x) > FAR) {
    return x > 0 ? INFINITY : copysign(0, REAL(sinpi)(x));
  }
  Real over_one = rest * POLYNOMIAL(rest, RECIPROCAL); // 1 / Gamma(1 + rest) - 1
  int headroom = fabs(x) > 8 ? BY_TYPE(64, 192) : 0;
  if (whole >= 1) {
    Wide product = rising_product(power_of_two(-headroom), 1 + rest, (int)whole - 1);
    return product.high / (1 + over_one) * power_of_two(headroom);
  }
  Wide product = rising_product(power_of_two(-headroom), x, 1 - (int)whole);
  Real divisor = product.high + fma(product.high, over_one, product.low);
  return x == 0 ? 1 / x : power_of_two(-headroom) / divisor;
}

// From 8 on.
INLINE Real stirling(Real x) {
  const Real constant = (Real)0.41893853320467274178; // (log(2 pi) - 1) / 2
  Real reciprocal = 1 / x;
  Real series = fma(POLYNOMIAL(reciprocal * reciprocal, STIRLING), reciprocal, constant);
  return fma(x - (Real)0.5, REAL(log)(x) - 1, series);
}

// From -1/2 to 8. The zeros at 1 and 2 are factors, so that results near them keep their digits.
INLINE Real small_lgamma(Real x) {
  Real whole = rint(x);
  Real rest = x - whole;
  if (whole <= 1) {
    return fma(rest, POLYNOMIAL(rest, LOG_NEAR_1), whole == 0 ? -REAL(log)(fabs(x)) : 0);
  }
  Wide product = rising_product(1, 2 + rest, (int)whole - 2);
  return fma(rest, POLYNOMIAL(rest, LOG_NEAR_2), REAL(log)(product.high));
}

Real REAL(lgamma)(Real x) {
  const Real past_the_zeros = -20;
  if (!isfinite(x) || (x <= 0 && x == rint(x))) {
    return isnan(x) ? x : INFINITY;
  }
  if (x >= 8) {
    return stirling(x);
  }
  if (x >= (Real)-0.5) {
    return small_lgamma(x);
  }
  if (x > past_the_zeros) {
    return REAL(log)(fabs(REAL(tgamma)(x)));
  }
  return REAL(log)(PI / fabs(x * REAL(sinpi)(x))) - stirling(-x);
}
