// CUDA's fast family, built on the hardware's approximations as its programming guide describes.
#include "linked.h"

#if IS_FLOAT

// As under nvcc, a scaling may be fused with the caller's arithmetic.
#pragma clang fp contract(fast)

DEFINE(float, __expf, float x) {
  const float log2_of_e = 0x1.715476p0F;
  return REAL(fast_exp2)(x * log2_of_e);
}

DEFINE(float, __exp10f, float x) {
  const float log2_of_10 = 0x1.a934fp1F;
  return REAL(fast_exp2)(x * log2_of_10);
}

DEFINE(float, __log2f, float x) {
  return REAL(fast_log2)(x);
}

DEFINE(float, __logf, float x) {
  const float log_of_2 = 0x1.62e43p-1F;
  return REAL(fast_log2)(x) * log_of_2;
}

DEFINE(float, __log10f, float x) {
  const float log10_of_2 = 0x1.344136p-2F;
  return REAL(fast_log2)(x) * log10_of_2;
}

DEFINE(float, __powf, float x, float y) {
  return REAL(fast_exp2)(y * REAL(fast_log2)(x));
}

DEFINE(float, __sinf, float x) {
  return REAL(fast_sin)(x);
}

DEFINE(float, __cosf, float x) {
  return REAL(fast_cos)(x);
}

DEFINE(void, __sincosf, float x, float *sine, float *cosine) {
  *sine = REAL(fast_sin)(x);
  *cosine = REAL(fast_cos)(x);
}

DEFINE(float, __tanf, float x) {
  return REAL(fast_divide)(REAL(fast_sin)(x), REAL(fast_cos)(x));
}

DEFINE(float, __tanhf, float x) {
  return REAL(fast_tanh)(x);
}

DEFINE(float, __fdividef, float x, float y) {
  return REAL(fast_divide)(x, y);
}

DEFINE(float, __saturatef, float x) {
  return REAL(saturate)(x);
}

#pragma clang fp contract(off)

// No hardware has this one. A step of third order takes an estimate to the nearest float.
DEFINE(float, __frsqrt_rn, float x) {
  if (!(x > 0 && x < INFINITY)) {
    return REAL(rsqrt)(x);
  }
  int half_exponent = exponent_of(x) >> 1;
  float reduced = x * power_of_two(-half_exponent) * power_of_two(-half_exponent);
  float estimate = REAL(rsqrt)(reduced);
  Wide square = exact_product(estimate, estimate);
  float error = fma(-reduced, square.low, fma(-reduced, square.high, 1));
  float nearest = fma(fma(error, 0.375F, 0.5F), estimate * error, estimate);
  return nearest * power_of_two(-half_exponent);
}

#endif
