// CUDA's arithmetic and conversions with a rounding mode. Part of maths.h.
#ifndef GPUCC_DEVICE_ROUNDING_H
#define GPUCC_DEVICE_ROUNDING_H

#define __GPUCC_ROUNDED(Result, name, ...)                                                         \
  __GPUCC_LINKED(Result, name##_rn, __VA_ARGS__)                                                   \
  __GPUCC_LINKED(Result, name##_rz, __VA_ARGS__)                                                   \
  __GPUCC_LINKED(Result, name##_ru, __VA_ARGS__)                                                   \
  __GPUCC_LINKED(Result, name##_rd, __VA_ARGS__)

#define __GPUCC_ROUNDED_FOR(T, prefix, fma)                                                        \
  __GPUCC_ROUNDED(T, prefix##add, T, T)                                                            \
  __GPUCC_ROUNDED(T, prefix##sub, T, T)                                                            \
  __GPUCC_ROUNDED(T, prefix##mul, T, T)                                                            \
  __GPUCC_ROUNDED(T, prefix##div, T, T)                                                            \
  __GPUCC_ROUNDED(T, prefix##rcp, T)                                                               \
  __GPUCC_ROUNDED(T, prefix##sqrt, T)                                                              \
  __GPUCC_ROUNDED(T, fma, T, T, T)                                                                 \
  __GPUCC_ROUNDED(int, __##T##2int, T)                                                             \
  __GPUCC_ROUNDED(unsigned, __##T##2uint, T)                                                       \
  __GPUCC_ROUNDED(long long, __##T##2ll, T)                                                        \
  __GPUCC_ROUNDED(unsigned long long, __##T##2ull, T)                                              \
  __GPUCC_ROUNDED(T, __ll2##T, long long)                                                          \
  __GPUCC_ROUNDED(T, __ull2##T, unsigned long long)
__GPUCC_ROUNDED_FOR(float, __f, __fmaf)
__GPUCC_ROUNDED_FOR(double, __d, __fma)

__GPUCC_ROUNDED(float, __int2float, int)
__GPUCC_ROUNDED(float, __uint2float, unsigned)
__GPUCC_ROUNDED(float, __double2float, double)
__GPUCC_LINKED(double, __int2double_rn, int)
__GPUCC_LINKED(double, __uint2double_rn, unsigned)

#endif
