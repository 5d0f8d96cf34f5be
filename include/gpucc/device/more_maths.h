// The less common functions whose parameters or results are not all of one type. Part of maths.h.
#ifndef GPUCC_DEVICE_MORE_MATHS_H
#define GPUCC_DEVICE_MORE_MATHS_H

#define __GPUCC_OTHER_FUNCTIONS(T, X)                                                              \
  X(T, frexp, T x, int *exponent)                                                                  \
  X(T, ldexp, T x, int exponent)                                                                   \
  X(T, scalbn, T x, int exponent)                                                                  \
  X(T, scalbln, T x, long exponent)                                                                \
  X(int, ilogb, T x)                                                                               \
  X(T, modf, T x, T *whole)                                                                        \
  X(T, remquo, T x, T y, int *quotient)                                                            \
  X(long, lrint, T x)                                                                              \
  X(long, lround, T x)                                                                             \
  X(long long, llrint, T x)                                                                        \
  X(long long, llround, T x)                                                                       \
  X(void, sincospi, T x, T *sine, T *cosine)                                                       \
  X(T, jn, int n, T x)                                                                             \
  X(T, yn, int n, T x)                                                                             \
  X(T, norm, int count, const T *values)                                                           \
  X(T, rnorm, int count, const T *values)                                                          \
  X(T, powi, T x, int n)
__GPUCC_OTHER_FUNCTIONS(float, __GPUCC_FOR_FLOAT)
__GPUCC_OTHER_FUNCTIONS(double, __GPUCC_FOR_DOUBLE)

__GPUCC_MIX(remquo, , ((double)x, (double)y, quotient), float x, double y, int *quotient)
__GPUCC_MIX(remquo, , ((double)x, (double)y, quotient), double x, float y, int *quotient)

// As in CUDA, these have one type each.
__GPUCC_LINKED(float, nanf, const char *payload)
__GPUCC_LINKED(double, nan, const char *payload)
__GPUCC_LINKED(float, norm4df, float x, float y, float z, float w)
__GPUCC_LINKED(double, norm4d, double x, double y, double z, double w)
__GPUCC_LINKED(float, rnorm4df, float x, float y, float z, float w)
__GPUCC_LINKED(double, rnorm4d, double x, double y, double z, double w)

// A plain division, which -ffast-math makes approximate.
__GPUCC_FUNCTION float __GPUCC_NAME(fdividef)(float x, float y) {
  return x / y;
}

#define __GPUCC_COMPARISON(name, A, B, rank)                                                       \
  __GPUCC_FUNCTION int __GPUCC_NAME(name)(A x, B y) rank {                                         \
    return __builtin_##name(x, y);                                                                 \
  }
#define __GPUCC_COMPARISONS(name)                                                                  \
  __GPUCC_COMPARISON(name, float, float, __GPUCC_RANK_1)                                           \
  __GPUCC_COMPARISON(name, double, double, __GPUCC_RANK_2)                                         \
  __GPUCC_COMPARISON(name, float, double, )                                                        \
  __GPUCC_COMPARISON(name, double, float, )
__GPUCC_COMPARISONS(isgreater)
__GPUCC_COMPARISONS(isgreaterequal)
__GPUCC_COMPARISONS(isless)
__GPUCC_COMPARISONS(islessequal)
__GPUCC_COMPARISONS(islessgreater)
__GPUCC_COMPARISONS(isunordered)

#define __GPUCC_CLASSES(T, unused)                                                                 \
  __GPUCC_FUNCTION int __GPUCC_NAME(isnormal)(T x) {                                               \
    return __builtin_isnormal(x);                                                                  \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(fpclassify)(T x) {                                             \
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x);         \
  }
__GPUCC_EACH_FLOAT(__GPUCC_CLASSES, )

#endif
