// The functions on float that Metal has. The portable library serves for the rest.
#include <gpucc/device/builtins.h>

#define DECLARE(name, ...)                                                                         \
  __attribute__((const)) float air_##name(__VA_ARGS__) __asm__("air." #name ".f32")

#define UNARY(name)                                                                                \
  DECLARE(name, float x);                                                                          \
  float __gpucc_builtin_##name##f(float x) {                                                       \
    return air_##name(x);                                                                          \
  }
UNARY(acos)
UNARY(acosh)
UNARY(asin)
UNARY(asinh)
UNARY(atan)
UNARY(atanh)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(log)
UNARY(log10)
UNARY(log2)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(tan)
UNARY(tanh)

// The fast tanh is not among these, because it is a NaN for large numbers.
UNARY(fast_cos)
UNARY(fast_exp2)
UNARY(fast_log2)
UNARY(fast_sin)

#define BINARY(name)                                                                               \
  DECLARE(name, float x, float y);                                                                 \
  float __gpucc_builtin_##name##f(float x, float y) {                                              \
    return air_##name(x, y);                                                                       \
  }
BINARY(atan2)
BINARY(fmod)
BINARY(pow)

float __gpucc_builtin_fast_dividef(float x, float y) {
#pragma clang fp reciprocal(on)
  return x / y;
}
