/* The kernel language's vector and 16-bit types, for host code in C or C++.
 *
 * Where the compiler can find CUDA's own headers, the types come from those, so a program may
 * include both in any order. GPUCC_NO_CUDA_HEADERS forbids that. In a kernel file this header is
 * empty. */
#ifndef GPUCC_TYPES_H
#define GPUCC_TYPES_H
#ifndef __GPUCC__

#if defined(__has_include) && !defined(GPUCC_NO_CUDA_HEADERS)
#if __has_include(<vector_functions.h>) && __has_include(<cuda_bf16.h>)
#define GPUCC_HAS_CUDA_HEADERS
#endif
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are CUDA's. */
#ifdef GPUCC_HAS_CUDA_HEADERS
/* CUDA 13 would warn of double4 in every generated header that has one. */
#ifndef __NV_NO_VECTOR_DEPRECATION_DIAG
#define __NV_NO_VECTOR_DEPRECATION_DIAG
#endif
#include <vector_functions.h>
#else
#define GPUCC_VECTOR_NAME(name) name
#define GPUCC_VECTOR_FUNCTION static __inline__
#include "vectors.inc"
typedef uint3 dim3;
#endif

/* CUDA's 16-bit types are classes, which C does not see. */
#if defined(GPUCC_HAS_CUDA_HEADERS) && defined(__cplusplus)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#else
#include "narrow.inc"

/* They are structs, because not every C compiler has 16-bit floating point. */
#define GPUCC_NARROW_TYPES(T, name, fraction_bits)                                                 \
  typedef struct T {                                                                               \
    uint16_t bits;                                                                                 \
  } T;                                                                                             \
  typedef struct __attribute__((__aligned__(4))) T##2 {                                            \
    T x, y;                                                                                        \
  }                                                                                                \
  T##2;                                                                                            \
  static __inline__ T __ushort_as_##name(unsigned short bits) {                                    \
    T value = {bits};                                                                              \
    return value;                                                                                  \
  }                                                                                                \
  static __inline__ unsigned short __##name##_as_ushort(T value) {                                 \
    return value.bits;                                                                             \
  }                                                                                                \
  static __inline__ T __double2##name(double value) {                                              \
    return __ushort_as_##name(gpucc_narrow_to_16_bits(value, fraction_bits));                      \
  }                                                                                                \
  static __inline__ T __float2##name(float value) {                                                \
    return __double2##name((double)value);                                                         \
  }                                                                                                \
  static __inline__ T __float2##name##_rn(float value) {                                           \
    return __float2##name(value);                                                                  \
  }                                                                                                \
  static __inline__ float __##name##2float(T value) {                                              \
    return gpucc_widen_##name(value.bits);                                                         \
  }                                                                                                \
  static __inline__ T##2 make_##name##2(T x, T y) {                                                \
    T##2 pair = {x, y};                                                                            \
    return pair;                                                                                   \
  }                                                                                                \
  static __inline__ T##2 __floats2##name##2_rn(float x, float y) {                                 \
    return make_##name##2(__float2##name(x), __float2##name(y));                                   \
  }                                                                                                \
  static __inline__ float2 __##name##22float2(T##2 pair) {                                         \
    return make_float2(__##name##2float(pair.x), __##name##2float(pair.y));                        \
  }

GPUCC_NARROW_TYPES(__half, half, GPUCC_HALF_FRACTION_BITS)
GPUCC_NARROW_TYPES(__nv_bfloat16, bfloat16, GPUCC_BFLOAT16_FRACTION_BITS)
#undef GPUCC_NARROW_TYPES

typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
#endif
