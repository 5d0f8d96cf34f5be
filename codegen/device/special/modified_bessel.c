// Modified Bessel functions of the first kind: a series in x^2, and then one in 1 / x.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/modified_bessel.h"

enum { LARGE = 10 };

// factor * e^x / sqrt(x), which is finite for a little longer than e^x is.
INLINE Real grow(Real x, Real factor) {
  const Real shift = 32;
  const Real exp_of_shift = (Real)78962960182680.695161;
  bool is_shifted = x > BY_TYPE(88, 709);
  Real result = REAL(exp)(is_shifted ? x - shift : x) * (factor / sqrt(x));
  return x == INFINITY ? x : result * (is_shifted ? exp_of_shift : 1);
}

Real REAL(cyl_bessel_i0)(Real x) {
  x = fabs(x);
  return x < LARGE ? POLYNOMIAL(x * x, I0_SMALL) : grow(x, POLYNOMIAL(1 / x, I0_LARGE));
}

Real REAL(cyl_bessel_i1)(Real x) {
  Real size = fabs(x);
  if (size < LARGE) {
    return x * POLYNOMIAL(x * x, I1_SMALL);
  }
  return copysign(grow(size, POLYNOMIAL(1 / size, I1_LARGE)), x);
}
