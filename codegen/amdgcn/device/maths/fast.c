// The fast family. LLVM makes the hardware's approximations of these intrinsics, and scales a
// subnormal number, which the instructions would take for 0.
#include "codegen/device/real.h"

#if IS_FLOAT

float __gpucc_builtin_fast_exp2f(float x) {
  return __builtin_elementwise_exp2(x);
}

float __gpucc_builtin_fast_log2f(float x) {
  return __builtin_elementwise_log2(x);
}

float __gpucc_builtin_fast_sinf(float x) {
  return __builtin_elementwise_sin(x);
}

float __gpucc_builtin_fast_cosf(float x) {
  return __builtin_elementwise_cos(x);
}

float __gpucc_builtin_fast_tanhf(float x) {
  return REAL(tanh)(x);
}

float __gpucc_builtin_fast_dividef(float x, float y) {
  return x * __builtin_amdgcn_rcpf(y);
}

#endif
