// The functions that the host's library lacks, in long double, from their definitions.
#ifndef TESTS_RUN_MATHS_REFERENCES_H
#define TESTS_RUN_MATHS_REFERENCES_H

#include <math.h>

typedef long double Long;

static inline Long true_rsqrt(Long x) {
  return 1 / sqrtl(x);
}

static inline Long true_rcbrt(Long x) {
  return 1 / cbrtl(x);
}

static inline Long true_rhypot(Long x, Long y) {
  return 1 / hypotl(x, y);
}

static inline Long true_norm3d(Long x, Long y, Long z) {
  return hypotl(hypotl(x, y), z);
}

static inline Long true_rnorm3d(Long x, Long y, Long z) {
  return 1 / true_norm3d(x, y, z);
}

static inline Long true_norm4d(Long x, Long y, Long z, Long w) {
  return hypotl(hypotl(x, y), hypotl(z, w));
}

static inline Long true_rnorm4d(Long x, Long y, Long z, Long w) {
  return 1 / true_norm4d(x, y, z, w);
}

static inline Long true_norm(int count, const Long *values) {
  return count == 0 ? 0 : hypotl(values[0], true_norm(count - 1, values + 1));
}

static inline Long true_rnorm(int count, const Long *values) {
  return 1 / true_norm(count, values);
}

// Reducing the argument first keeps the zeros exact.
static inline Long true_sinpi(Long x) {
  Long half_turns = rintl(x);
  Long sign = half_turns / 2 == rintl(half_turns / 2) ? 1 : -1;
  return x == 0 ? x : sign * sinl(M_PIl * (x - half_turns));
}

static inline Long true_cospi(Long x) {
  return true_sinpi(0.5L - fabsl(x - 2 * rintl(x / 2)));
}

// The power series, whose terms are all positive. From 1000 on, a double overflows.
static inline Long modified_bessel(int order, Long x) {
  Long term = order == 0 ? 1 : x / 2;
  Long sum = fabsl(x) < 1000 ? term : term * fabsl(x) * INFINITY;
  for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-70L; k++) {
    term = term * x * x / (4 * k * (k + order));
    sum += term;
  }
  return sum;
}

static inline Long true_i0(Long x) {
  return modified_bessel(0, x);
}

static inline Long true_i1(Long x) {
  return modified_bessel(1, x);
}

// e^(x y), with the product in full.
static inline Long exp_of_product(Long x, Long y) {
  Long product = x * y;
  return expl(product) * (isfinite(product) ? 1 + fmal(x, y, -product) : 1);
}

// From 25 on, the asymptotic series is exact enough after a few terms, and a long double that is
// only a double would soon overflow.
static inline Long true_erfcx(Long x) {
  if (x < 25) {
    return x < -100 ? INFINITY : exp_of_product(x, x) * erfcl(x);
  }
  Long sum = 1;
  for (int k = 8; k > 0; k--) {
    sum = 1 - sum * (2 * k - 1) / (2 * x * x);
  }
  return sum * M_2_SQRTPIl / 2 / x;
}

// In the tail, erfc would magnify the rounding of its argument.
static inline Long true_normcdf(Long x) {
  return x < 0 ? true_erfcx(-x * M_SQRT1_2l) * exp_of_product(x, -x / 2) / 2
               : erfcl(-x * M_SQRT1_2l) / 2;
}

// Newton's method on erf, for an x that is not close to 1.
static inline Long central_erfinv(Long x) {
  Long root = x / M_2_SQRTPIl;
  for (int i = 0; i < 6 && x != 0; i++) {
    root -= (erfl(root) - x) * expl(root * root) / M_2_SQRTPIl;
  }
  return root;
}

// Newton's method on log(erfc), for an x up to 1/2.
static inline Long tail_erfcinv(Long x) {
  Long root = sqrtl(-logl(x));
  for (int i = 0; i < 6 && x != 0; i++) {
    Long rest = erfcl(root);
    root += logl(rest / x) * rest * expl(root * root) / M_2_SQRTPIl;
  }
  return root;
}

static inline Long true_erfcinv(Long x) {
  if (fabsl(1 - x) < 0.5L) {
    return central_erfinv(1 - x);
  }
  return x < 1 ? tail_erfcinv(x) : -tail_erfcinv(2 - x);
}

static inline Long true_erfinv(Long x) {
  return fabsl(x) < 0.5L ? central_erfinv(x) : copysignl(tail_erfcinv(1 - fabsl(x)), x);
}

static inline Long true_normcdfinv(Long x) {
  return -M_SQRT2l * true_erfcinv(2 * x);
}

#endif
