// Maths that follows its arguments' types. Part of language.h.
#ifndef GPUCC_DEVICE_MATHS_H
#define GPUCC_DEVICE_MATHS_H

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN (-__INT_MAX__ - 1)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

// An integer converts to float as readily as to double. Among overloads that tie, Clang picks the
// one with the most enable_if attributes: so integers alone give double, and an integer beside
// floats gives float.
#define __GPUCC_RANK_1 __attribute__((__enable_if__(1, "")))
#define __GPUCC_RANK_2 __GPUCC_RANK_1 __GPUCC_RANK_1
#define __GPUCC_RANK_3 __GPUCC_RANK_2 __GPUCC_RANK_1

#define __GPUCC_WIDE_2 ((double)x, (double)y)
#define __GPUCC_WIDE_3 ((double)x, (double)y, (double)z)
#define __GPUCC_MIXED_1(name)
#define __GPUCC_MIXED_2(name)                                                                      \
  __GPUCC_MIX(name, , __GPUCC_WIDE_2, float x, double y)                                           \
  __GPUCC_MIX(name, , __GPUCC_WIDE_2, double x, float y)
#define __GPUCC_MIXED_3(name)                                                                      \
  __GPUCC_MIX(name, , __GPUCC_WIDE_3, double x, float y, float z)                                  \
  __GPUCC_MIX(name, , __GPUCC_WIDE_3, float x, double y, float z)                                  \
  __GPUCC_MIX(name, , __GPUCC_WIDE_3, float x, float y, double z)                                  \
  __GPUCC_MIX(name, __GPUCC_RANK_1, __GPUCC_WIDE_3, float x, double y, double z)                   \
  __GPUCC_MIX(name, __GPUCC_RANK_1, __GPUCC_WIDE_3, double x, float y, double z)                   \
  __GPUCC_MIX(name, __GPUCC_RANK_1, __GPUCC_WIDE_3, double x, double y, float z)
#define __GPUCC_MIX(name, rank, arguments, ...)                                                    \
  __GPUCC_FUNCTION double __GPUCC_NAME(name)(__VA_ARGS__) rank {                                   \
    return __GPUCC_NAME(name) arguments;                                                           \
  }

#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description)                                                            \
  float __GPUCC_NAME(name##f) __GPUCC_PARAMETERS_##arity(float) __asm__("gpucc." #name "f");       \
  __attribute__((__overloadable__)) float __GPUCC_NAME(name)                                       \
      __GPUCC_PARAMETERS_##arity(float) __asm__("gpucc." #name "f") __GPUCC_RANK_2;                \
  __attribute__((__overloadable__)) double __GPUCC_NAME(name)                                      \
      __GPUCC_PARAMETERS_##arity(double) __asm__("gpucc." #name) __GPUCC_RANK_3;                   \
  __GPUCC_MIXED_##arity(name)
#define EXACT_MATHS(name, arity, intrinsic, description) MATHS(name, arity, description)
#include "builtins.def"
#undef __GPUCC_COMMON_ROWS

// The front end has the definition in a library, so that only a program that calls it pays for it.
#define __GPUCC_LINKED(Result, name, ...)                                                          \
  Result __GPUCC_NAME(name)(__VA_ARGS__) __asm__("gpucc." #name);

// The overload of `name` for one type, which is the function `symbol`.
#define __GPUCC_OVERLOAD(Result, name, symbol, rank, ...)                                          \
  __attribute__((__overloadable__)) Result __GPUCC_NAME(name)(__VA_ARGS__) __asm__(                \
      "gpucc." symbol) rank;
#define __GPUCC_FOR_FLOAT(Result, name, ...)                                                       \
  __GPUCC_LINKED(Result, name##f, __VA_ARGS__)                                                     \
  __GPUCC_OVERLOAD(Result, name, #name "f", __GPUCC_RANK_2, __VA_ARGS__)
#define __GPUCC_FOR_DOUBLE(Result, name, ...)                                                      \
  __GPUCC_OVERLOAD(Result, name, #name, __GPUCC_RANK_3, __VA_ARGS__)

__GPUCC_FOR_FLOAT(void, sincos, float x, float *sine, float *cosine)
__GPUCC_FOR_DOUBLE(void, sincos, double x, double *sine, double *cosine)
__GPUCC_OVERLOAD(float, pow, "powif", , float x, int n)
__GPUCC_OVERLOAD(double, pow, "powi", __GPUCC_RANK_1, double x, int n)

__GPUCC_LINKED(float, __expf, float x)
__GPUCC_LINKED(float, __exp10f, float x)
__GPUCC_LINKED(float, __logf, float x)
__GPUCC_LINKED(float, __log2f, float x)
__GPUCC_LINKED(float, __log10f, float x)
__GPUCC_LINKED(float, __sinf, float x)
__GPUCC_LINKED(float, __cosf, float x)
__GPUCC_LINKED(float, __tanf, float x)
__GPUCC_LINKED(float, __tanhf, float x)
__GPUCC_LINKED(void, __sincosf, float x, float *sine, float *cosine)
__GPUCC_LINKED(float, __powf, float x, float y)
__GPUCC_LINKED(float, __fdividef, float x, float y)
__GPUCC_LINKED(float, __saturatef, float x)
__GPUCC_LINKED(float, __frsqrt_rn, float x)

#define __GPUCC_FLOAT_FUNCTIONS(T, unused)                                                         \
  __GPUCC_FUNCTION T __GPUCC_NAME(abs)(T x) {                                                      \
    return __GPUCC_NAME(fabs)(x);                                                                  \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(isnan)(T x) {                                                  \
    return __builtin_isnan(x);                                                                     \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(isinf)(T x) {                                                  \
    return __builtin_isinf(x);                                                                     \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(isfinite)(T x) {                                               \
    return __builtin_isfinite(x);                                                                  \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(signbit)(T x) {                                                \
    return __builtin_signbit(x);                                                                   \
  }
__GPUCC_EACH_FLOAT(__GPUCC_FLOAT_FUNCTIONS, )

// As in C, an unsigned argument is taken as signed: abs(a - b) is the distance between a and b.
#define __GPUCC_ABS(T, name, Argument)                                                             \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(Argument x) {                                              \
    return __builtin_elementwise_abs((T)x);                                                        \
  }
__GPUCC_ABS(int, abs, int)
__GPUCC_ABS(int, abs, unsigned)
__GPUCC_ABS(long, abs, long)
__GPUCC_ABS(long, abs, unsigned long)
__GPUCC_ABS(long long, abs, long long)
__GPUCC_ABS(long long, abs, unsigned long long)
__GPUCC_ABS(long, labs, long)
__GPUCC_ABS(long long, llabs, long long)

// min and max work in the type of x + y. For floats they are fmin and fmax.
#define __GPUCC_EXTREME(name, A, B)                                                                \
  __GPUCC_FUNCTION __typeof__((A)0 + (B)0) __GPUCC_NAME(name)(A x, B y) {                          \
    return __builtin_elementwise_##name((__typeof__(x + y))x, (__typeof__(x + y))y);               \
  }
#define __GPUCC_EXTREMES_OF(A, name)                                                               \
  __GPUCC_EXTREME(name, A, int)                                                                    \
  __GPUCC_EXTREME(name, A, unsigned)                                                               \
  __GPUCC_EXTREME(name, A, long)                                                                   \
  __GPUCC_EXTREME(name, A, unsigned long)                                                          \
  __GPUCC_EXTREME(name, A, long long)                                                              \
  __GPUCC_EXTREME(name, A, unsigned long long)                                                     \
  __GPUCC_EXTREME(name, A, float)                                                                  \
  __GPUCC_EXTREME(name, A, double)
__GPUCC_EACH_INTEGER(__GPUCC_EXTREMES_OF, min)
__GPUCC_EACH_INTEGER(__GPUCC_EXTREMES_OF, max)
__GPUCC_EACH_FLOAT(__GPUCC_EXTREMES_OF, min)
__GPUCC_EACH_FLOAT(__GPUCC_EXTREMES_OF, max)

#ifndef __GPUCC_COMMON_PART
#include "more_maths.h"
#include "rounding.h"
#endif

#endif
