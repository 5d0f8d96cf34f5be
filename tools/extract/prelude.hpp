// What gpucc-extract reads before a CUDA file, in place of a toolkit's headers: the kernel language
// itself as C++, and the little of C++'s library that has a spelling in C.
#pragma clang system_header
#pragma clang force_cuda_host_device begin

// In a namespace, the language's functions can be overloaded by the program's own.
namespace gpucc_language {

#define _Bool bool
#define dim3 gpucc_plain_dim3
#include <gpucc/device/language.h>
#undef dim3

#include <assert.h>
#include <float.h>
#include <math.h>
#include <math_constants.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__

extern __device__ const uint3 threadIdx, blockIdx, blockDim, gridDim;

// The language's macros for these rely on C's rules for qualifiers.
#undef __ldg
#undef __ldca
#undef __ldcs
#undef __ldlu
#undef __ldcg
#undef __ldcv
#undef __stwb
#undef __stcs
#undef __stcg
#undef __stwt
template <class T> T __ldg(const T *);
template <class T> T __ldca(const T *);
template <class T> T __ldcs(const T *);
template <class T> T __ldlu(const T *);
template <class T> T __ldcg(const T *);
template <class T> T __ldcv(const T *);
template <class T> void __stwb(T *, __remove_cv(T));
template <class T> void __stcs(T *, __remove_cv(T));
template <class T> void __stcg(T *, __remove_cv(T));
template <class T> void __stwt(T *, __remove_cv(T));

// CUDA's pairs have constructors, and the language's are vectors.
template <class Pair> Pair gpucc_construct();
template <class Pair> Pair gpucc_construct(Pair);
template <class Pair> Pair gpucc_construct(float, float);
#define half2(...) gpucc_construct<half2>(__VA_ARGS__)
#define __half2(...) gpucc_construct<__half2>(__VA_ARGS__)
#define nv_bfloat162(...) gpucc_construct<nv_bfloat162>(__VA_ARGS__)
#define __nv_bfloat162(...) gpucc_construct<__nv_bfloat162>(__VA_ARGS__)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
  }
  constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {
  }
  operator uint3() const;
};

} // namespace gpucc_language

using namespace gpucc_language;

namespace std {

using namespace gpucc_language;

template <class T> constexpr T min(T x, T y) {
  return y < x ? y : x;
}

template <class T> constexpr T max(T x, T y) {
  return x < y ? y : x;
}

template <class T> constexpr T clamp(T x, T low, T high) {
  return x < low ? low : high < x ? high : x;
}

template <class T> void swap(T &x, T &y);

template <class T> struct numeric_limits {
  static constexpr bool is_integer = T(0.5) == 0;
  static constexpr bool is_signed = T(-1) < 0;
  static constexpr bool is_float = sizeof(T) == sizeof(float);

  static constexpr T max() {
    return is_integer ? T(~0ULL >> (64 - 8 * sizeof(T) + is_signed))
                      : T(is_float ? FLT_MAX : DBL_MAX);
  }
  static constexpr T lowest() {
    return is_signed ? -max() - is_integer : 0;
  }
  static constexpr T min() {
    return is_integer ? lowest() : T(is_float ? FLT_MIN : DBL_MIN);
  }
  static constexpr T epsilon() {
    return T(is_float ? FLT_EPSILON : DBL_EPSILON);
  }
  static constexpr T infinity() {
    return is_integer ? T() : T(INFINITY);
  }
  static constexpr T quiet_NaN() {
    return is_integer ? T() : T(NAN);
  }
};

} // namespace std

namespace cuda {
namespace std = ::std;
}

#pragma clang force_cuda_host_device end

// The output cannot test this one.
#undef __CUDA__
