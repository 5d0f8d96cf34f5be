// The kernel language. gpucc reads this header before every kernel file.
//
// Each name here is declared with the prefix __gpucc_. Where a program uses a name that it has not
// declared, the compiler looks for the prefixed one, so a program's own `min` or `sqrt` wins.
// Other tools that run Clang, such as clangd, read this header through share/gpucc/clang.cfg; for
// them there is no prefix.
#ifndef GPUCC_DEVICE_LANGUAGE_H
#define GPUCC_DEVICE_LANGUAGE_H
#pragma clang system_header

#include "builtins.h"
#include "constants.h"

#include <limits.h>
#include <stddef.h>

#if __has_attribute(__gpucc_kernel__)
#define __GPUCC_NAME(name) __gpucc_##name
#define __global__ __attribute__((__gpucc_kernel__))
#define __shared__ __attribute__((__gpucc_shared__))
#define __device__ __attribute__((__gpucc_device__))
#define __constant__ __attribute__((__gpucc_constant__))
#define __grid_constant__ __attribute__((__gpucc_grid_constant__))
#else
#define __GPUCC_NAME(name) name
// The host may be the only user, and another thread may have set a shared variable.
#define __global__ __attribute__((__unused__))
#define __shared__ _Pragma("clang diagnostic ignored \"-Wuninitialized\"")
#define __device__ __attribute__((__unused__))
#define __constant__ __attribute__((__unused__))
#define __grid_constant__
#endif

// Kernels test this to choose device code, and features that the language has on every target.
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 800

#define __host__
#define __inline_hint__
#define __launch_bounds__(...) __attribute__((__annotate__("gpucc.launch_bounds", __VA_ARGS__)))
#define __forceinline__ __attribute__((__always_inline__, __unused__))
#define __noinline__ __attribute__((noinline))
#define __builtin_align__ __align__
#define __align__(bytes) __attribute__((__aligned__(bytes)))

// Without debug information of its own, a function's errors are reported at the call.
#define __GPUCC_FUNCTION                                                                           \
  static __inline__ __attribute__((__overloadable__, __always_inline__, __nodebug__))

#define __GPUCC_EACH_INTEGER(X, a)                                                                 \
  X(int, a) X(unsigned, a) X(long, a) X(unsigned long, a) X(long long, a) X(unsigned long long, a)
#define __GPUCC_EACH_FLOAT(X, a) X(float, a) X(double, a)

#define GPUCC_VECTOR_NAME __GPUCC_NAME
#define GPUCC_VECTOR_FUNCTION __GPUCC_FUNCTION
#include "../vectors.inc"
typedef __GPUCC_NAME(uint3) __GPUCC_NAME(dim3);

// Under nvcc these come with the host's headers, so kernels use them without an include.
typedef unsigned short __GPUCC_NAME(ushort);
typedef unsigned __GPUCC_NAME(uint);
typedef unsigned long __GPUCC_NAME(ulong);
#define __GPUCC_EXACT_TYPES(bits)                                                                  \
  typedef __INT##bits##_TYPE__ __GPUCC_NAME(int##bits##_t);                                        \
  typedef __UINT##bits##_TYPE__ __GPUCC_NAME(uint##bits##_t);
__GPUCC_EXACT_TYPES(8)
__GPUCC_EXACT_TYPES(16)
__GPUCC_EXACT_TYPES(32)
__GPUCC_EXACT_TYPES(64)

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

// The front end turns a call of this into one of the builtin.
__attribute__((__format__(__printf__, 1, 2))) int __GPUCC_NAME(printf)(const char *format,
                                                                       ...) __asm__("printf");

__GPUCC_FUNCTION __attribute__((__noreturn__)) void __GPUCC_NAME(__trap)(void) {
  __builtin_trap();
}

__GPUCC_FUNCTION __attribute__((__noreturn__)) void __gpucc_fail_assertion(const char *text) {
  __GPUCC_NAME(uint3) block = __GPUCC_NAME(blockIdx);
  __GPUCC_NAME(uint3) thread = __GPUCC_NAME(threadIdx);
  __gpucc_builtin_fail_assertion(text, block.x, block.y, block.z, thread.x, thread.y, thread.z);
  __builtin_trap();
}

#include "atomics.h"
#include "caches.h"
#include "maths.h"
#include "threads.h"

// These take long to parse, and most files need none of them. gpucc tries a file without them, and
// starts again if it has a name that is not declared.
#ifndef __GPUCC_COMMON_PART
#include "integers.h"
#include "warps.h"

#include "half.h"
#include "packed.h"
#include "ptx.h"
#include "tiles.h"
#endif

#endif
