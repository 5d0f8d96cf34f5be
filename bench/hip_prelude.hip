// What bench/kernels.c needs of HIP's headers, so that Clang's HIP mode can compile it without
// ROCm. The maths is from Clang's own headers.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include <__clang_hip_libdevice_declares.h>
#include <__clang_hip_math.h>

struct alignas(16) float4 {
  float x, y, z, w;
};

struct Triple {
  unsigned x, y, z;
};

#define TRIPLE(name)                                                                               \
  (Triple{__builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(),                            \
          __builtin_amdgcn_##name##_z()})
#define threadIdx TRIPLE(workitem_id)
#define blockIdx TRIPLE(workgroup_id)
#define blockDim TRIPLE(workgroup_size)
// The hidden arguments start with the grid's size.
#define gridDim (*(const Triple *)(const void *)__builtin_amdgcn_implicitarg_ptr())

// The kernels' warps have 32 lanes on every processor.
static constexpr int warpSize = 32;

template <class T, class U> static __device__ inline T atomicAdd(T *address, U value) {
  return __hip_atomic_fetch_add(address, T(value), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

static __device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// As HIP's __shfl_xor with a width of 32.
static __device__ inline float __shfl_xor_sync(unsigned, float value, int flip) {
  const int width = warpSize;
  int self = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  int source = (self ^ flip) >= ((self + width) & ~(width - 1)) ? self : self ^ flip;
  return __builtin_bit_cast(
      float, __builtin_amdgcn_ds_bpermute(source * 4, __builtin_bit_cast(int, value)));
}
