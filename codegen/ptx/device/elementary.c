// Without libdevice, these replace libclc's versions, which do not know the hardware's
// approximations. Those are accurate to 2 units in the last place.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/elementary.h"

float __gpucc_builtin_rsqrtf(float x) {
  return __nvvm_rsqrt_approx_f(x);
}

float __gpucc_builtin_exp2f(float x) {
  return __nvvm_ex2_approx_f(x);
}

// e^x = 2^whole * 2^rest. Two parts of log2(e) keep `rest` accurate when x is large.
float __gpucc_builtin_expf(float x) {
  const float log2e_high = 0x1.715476p0F;
  const float log2e_low = 0x1.4ae0cp-26F;
  // Adding this rounds to a whole number, and leaves a float's biased exponent in the low bits.
  const float rounder = 0x1.8p23F + 127;
  const int exponent_shift = 23;

  float biased = __builtin_fmaxf(__builtin_fminf(x * log2e_high, 127), -126) + rounder;
  float rest = __builtin_fmaf(x, log2e_low, __builtin_fmaf(x, log2e_high, rounder - biased));
  union {
    float value;
    unsigned bits;
  } power = {biased};
  power.bits <<= exponent_shift;
  return __nvvm_ex2_approx_ftz_f(rest) * power.value;
}

// Near 0 the subtraction in 1 - 2 / (e^2x + 1) would cancel.
float __gpucc_builtin_tanhf(float x) {
  const float twice_log2e = 0x1.715476p1F;
  float power = __nvvm_ex2_approx_ftz_f(fabs(x) * twice_log2e);
  float far = fma(__nvvm_rcp_approx_ftz_f(power + 1), -2, 1);
  float near = fma(POLYNOMIAL(x * x, TANH) * (x * x), x, x);
  return copysign(fabs(x) < 0.625F ? near : far, x);
}
