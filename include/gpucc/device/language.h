// The kernel language. gpucc reads this header before every kernel file.
//
// Each name here is declared with the prefix __gpucc_. Where a program uses a name that it has not
// declared, the compiler looks for the prefixed one, so a program's own `min` or `sqrt` wins.
// Other tools that run Clang, such as clangd, can read kernels with `-include` of this header; for
// them there is no prefix.
#ifndef GPUCC_DEVICE_LANGUAGE_H
#define GPUCC_DEVICE_LANGUAGE_H
#pragma clang system_header

#include "builtins.h"

#include <limits.h>
#include <stddef.h>

#if __has_attribute(__gpucc_kernel__)
#define __GPUCC_NAME(name) __gpucc_##name
#define __global__ __attribute__((__gpucc_kernel__))
#define __shared__ __attribute__((__gpucc_shared__))
#else
#define __GPUCC_NAME(name) name
#define __global__
#define __shared__
#endif

#define __device__
#define __host__
#define __forceinline__ __attribute__((__always_inline__, __unused__))
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((__aligned__(bytes)))

// Without debug information of its own, a function's errors are reported at the call.
#define __GPUCC_FUNCTION                                                                           \
  static __inline__ __attribute__((__overloadable__, __always_inline__, __nodebug__))

#define __GPUCC_EACH_INTEGER(X, a)                                                                 \
  X(int, a) X(unsigned, a) X(long, a) X(unsigned long, a) X(long long, a) X(unsigned long long, a)
#define __GPUCC_EACH_FLOAT(X, a) X(float, a) X(double, a)

typedef struct {
  unsigned x, y, z;
} __GPUCC_NAME(uint3);
typedef __GPUCC_NAME(uint3) __GPUCC_NAME(dim3);

// The front end turns these variables into calls of the index builtins.
extern const __GPUCC_NAME(uint3) __GPUCC_NAME(threadIdx) __asm__("gpucc.thread_index");
extern const __GPUCC_NAME(uint3) __GPUCC_NAME(blockIdx) __asm__("gpucc.block_index");
extern const __GPUCC_NAME(dim3) __GPUCC_NAME(blockDim) __asm__("gpucc.block_size");
extern const __GPUCC_NAME(dim3) __GPUCC_NAME(gridDim) __asm__("gpucc.grid_size");
enum { __GPUCC_NAME(warpSize) = 32 };

__GPUCC_FUNCTION void *__GPUCC_NAME(memcpy)(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}

__GPUCC_FUNCTION void *__GPUCC_NAME(memmove)(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}

__GPUCC_FUNCTION void *__GPUCC_NAME(memset)(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

#include "atomics.h"
#include "maths.h"
#include "threads.h"

#endif
