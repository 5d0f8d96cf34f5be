// The maths builtins for any target, from libclc. The build links the two and keeps only these
// functions, which makes a library small enough to load for every compilation.
#include <gpucc/device/builtins.h>

// libclc's functions have OpenCL's overloaded names.
#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description)                                                            \
  __attribute__((overloadable)) float name __GPUCC_PARAMETERS_##arity(float);                      \
  __attribute__((overloadable)) double name __GPUCC_PARAMETERS_##arity(double);
#define EXACT_MATHS(name, arity, intrinsic, description)
#include <gpucc/device/builtins.def>

// OpenCL lets these float functions flush subnormal numbers to zero, and C does not.

static float mended_exp(float x) {
  const float shift = 32;
  const float exp_of_minus_shift = 0x1.c8465p-47F;
  bool is_tiny = x < -87;
  return exp(is_tiny ? x + shift : x) * (is_tiny ? exp_of_minus_shift : 1);
}

static float mended_exp2(float x) {
  bool is_tiny = x < -126;
  return exp2(is_tiny ? x + 32 : x) * (is_tiny ? 0x1p-32F : 1);
}

static float mended_exp10(float x) {
  bool is_tiny = x < -37;
  return exp10(is_tiny ? x + 16 : x) * (is_tiny ? 1e-16F : 1);
}

static float mended_erfc(float x) {
  return x > 9 ? (float)erfc((double)x) : erfc(x);
}

static float mended_fmod(float x, float y) {
  return (float)fmod((double)x, (double)y);
}

static float mended_remainder(float x, float y) {
  return (float)remainder((double)x, (double)y);
}

// libclc's pow overflows inside for a huge y. From 2^64 on, every y gives the same result.
static double mended_pow(double x, double y) {
  const double huge = 0x1p64;
  return pow(x, __builtin_fabs(y) > huge ? __builtin_copysign(huge, y) : y);
}

// These lose the sign of a zero.
#define KEEP_ZERO(name)                                                                            \
  static double mended_##name(double x) {                                                          \
    double result = name(x);                                                                       \
    return x == 0 ? x : result;                                                                    \
  }
KEEP_ZERO(sin)
KEEP_ZERO(tan)
KEEP_ZERO(asin)
KEEP_ZERO(atan)
KEEP_ZERO(erf)
KEEP_ZERO(expm1)

#define MENDED(T, name, x, ...)                                                                    \
  _Generic(x,                                                                                      \
      T: mended_##name(x __VA_OPT__(, ) __VA_ARGS__),                                              \
      default: (name)(x __VA_OPT__(, ) __VA_ARGS__))
#define exp(x) MENDED(float, exp, x)
#define exp2(x) MENDED(float, exp2, x)
#define exp10(x) MENDED(float, exp10, x)
#define erfc(x) MENDED(float, erfc, x)
#define fmod(x, y) MENDED(float, fmod, x, y)
#define remainder(x, y) MENDED(float, remainder, x, y)
#define pow(x, y) MENDED(double, pow, x, y)
#define sin(x) MENDED(double, sin, x)
#define tan(x) MENDED(double, tan, x)
#define asin(x) MENDED(double, asin, x)
#define atan(x) MENDED(double, atan, x)
#define erf(x) MENDED(double, erf, x)
#define expm1(x) MENDED(double, expm1, x)

#define CALL_1(name) name(x)
#define CALL_2(name) name(x, y)
#define DEFINE(T, builtin, name, arity)                                                            \
  __attribute__((flatten)) T builtin __GPUCC_PARAMETERS_##arity(T) {                               \
    return CALL_##arity(name);                                                                     \
  }

#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description)                                                            \
  DEFINE(float, __gpucc_builtin_##name##f, name, arity)                                            \
  DEFINE(double, __gpucc_builtin_##name, name, arity)
#define EXACT_MATHS(name, arity, intrinsic, description)
#include <gpucc/device/builtins.def>
