// Under -ffast-math these are the hardware's approximations, as they are under nvcc.
#include <gpucc/device/builtins.h>

static const float LOG2_OF_E = 0x1.715476p0F;
static const float LOG2_OF_10 = 0x1.a934fp1F;

float __gpucc_builtin_expf(float x) {
  return __gpucc_builtin_fast_exp2f(x * LOG2_OF_E);
}

float __gpucc_builtin_exp10f(float x) {
  return __gpucc_builtin_fast_exp2f(x * LOG2_OF_10);
}

float __gpucc_builtin_logf(float x) {
  return __gpucc_builtin_fast_log2f(x) * (1 / LOG2_OF_E);
}

float __gpucc_builtin_log10f(float x) {
  return __gpucc_builtin_fast_log2f(x) * (1 / LOG2_OF_10);
}

float __gpucc_builtin_sinf(float x) {
  return __gpucc_builtin_fast_sinf(x);
}

float __gpucc_builtin_cosf(float x) {
  return __gpucc_builtin_fast_cosf(x);
}

float __gpucc_builtin_tanf(float x) {
  return __gpucc_builtin_fast_dividef(__gpucc_builtin_fast_sinf(x), __gpucc_builtin_fast_cosf(x));
}
