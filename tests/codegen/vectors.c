// The shape of the CPU's variant `vectors`, and why a kernel has none.
// RUN: gpucc --target=cpu:x86-64-v4 --remarks --dump-after=add-vectors --emit=llvm %s -o %t 2>%t.dump
// RUN: FileCheck %s <%t.dump
// RUN: FileCheck --check-prefix=REMARK %s <%t.dump

// RUN: gpucc --target=cpu:x86-64-v4 --emit=asm %s -o - | FileCheck --check-prefix=AVX512 %s
// RUN: gpucc --target=cpu:x86-64-v3 --emit=asm %s -o - | FileCheck --check-prefix=AVX2 %s
// AVX512-LABEL: product.vectors.entry:
// AVX512: vfmadd{{.*}}%zmm
// AVX2-LABEL: product.vectors.entry:
// AVX2: vfmadd{{.*}}%ymm

// RUN: for option in -fno-specialize -O2 --check --variants=apart; do \
// RUN:   gpucc --target=cpu:x86-64-v4 $option --emit=llvm %s -o %t && not grep vectors.entry %t || exit 1; \
// RUN: done

#include <assert.h>
#include <cuda_bf16.h>

// The loop stays a loop, with a scalar counter. One factor is the same for all lanes, and the index
// of the other is known not to wrap round.
// REMARK: 'product' has the variant vectors, which runs 16 threads at once{{$}}
// CHECK-LABEL: define {{.*}} @product.vectors(
// CHECK-NOT: {{gather|scatter|select <16 x i1> .*, <16 x float>}}
// CHECK: phi i32
// CHECK-NOT: {{gather|scatter}}
// CHECK: load float
// CHECK-NOT: {{gather|scatter}}
// CHECK: @llvm.masked.load.v16f32
// CHECK-NOT: {{gather|scatter}}
// CHECK: @llvm.fma.v16f32
// CHECK-NOT: {{gather|scatter}}
__global__ void product(int n, const float *a, const float *b, float *c) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[y * n + k] * b[k * n + x];
    }
    c[y * n + x] = sum;
  }
}

// CHECK-LABEL: define {{.*}} @clamped.vectors(
// CHECK: usual{{[0-9]*}}:
// CHECK: @llvm.masked.load.v32f32
// CHECK: rare{{[0-9]*}}:
// CHECK: @llvm.masked.gather.v32f32
__global__ void clamped(int n, const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[min(i + 1, n)];
}

// Only the product lives across the barrier.
// CHECK-LABEL: define {{.*}} @tiled.vectors(
// CHECK: fmul <32 x float>
// CHECK: @gpucc.block_barrier
__global__ void tiled(float *data) {
  float product = data[threadIdx.x] * data[threadIdx.x + 1];
  __syncthreads();
  data[threadIdx.x] = product;
}

// CHECK-LABEL: define {{.*}} @members.vectors(
// CHECK-NOT: {{gather|scatter}}
// CHECK: load <96 x float>
// CHECK-NOT: {{gather|scatter}}
// CHECK: store <96 x float>
__global__ void members(float3 *points) {
  float3 *point = &points[threadIdx.x];
  *point = make_float3(point->y * 2, point->z * 3, point->x * 4);
}

// Only the first warp shuffles, and that is the same for all of a group.
// REMARK: 'warps' has the variant vectors, which runs 32 threads at once, if block.x is a multiple of 32
// CHECK-LABEL: define {{.*}} @warps.vectors(
// CHECK-NOT: {{masked|gpucc.shuffle}}
// CHECK: shufflevector <32 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2,
// CHECK-NOT: masked
// CHECK: store <32 x i32>
__global__ void warps(int *data) {
  int value = data[threadIdx.x];
  if (threadIdx.x / 32 == 0) {
    value += __shfl_xor_sync(~0U, value, 1);
  }
  data[threadIdx.x] = value;
}

// CHECK-LABEL: define {{.*}} @maths.vectors(
// CHECK-NOT: call {{.*}}@gpucc.{{exp|sin}}
// CHECK: <32 x float>
// CHECK-NOT: call {{.*}}@gpucc.{{exp|sin}}
// CHECK: ret void
__global__ void maths(float *data) {
  data[threadIdx.x] = expf(sinf(data[threadIdx.x]));
}

// AVX512-LABEL: narrowing.vectors.entry:
// AVX512-NOT: call
// AVX512: .Lfunc_end
__global__ void narrowing(const float *in, __nv_bfloat16 *out) {
  out[threadIdx.x] = __float2bfloat16(in[threadIdx.x]);
}

// REMARK: 'asserting' has the variant vectors
__global__ void asserting(int *data) {
  assert(data[threadIdx.x] > 0);
  __syncthreads();
  data[threadIdx.x] *= 3;
}

// REMARK: 'parted' has no variant vectors: it has a barrier or a warp operation that only some lanes
__global__ void parted(int *data) {
  if (data[threadIdx.x]) {
    __syncwarp();
    data[threadIdx.x] = data[0];
  } else {
    data[0] = 1;
    __syncwarp();
  }
}

// REMARK: 'polling' has no variant vectors: it may wait for another thread's store
__global__ void polling(int *flags) {
  while (atomicAdd(&flags[threadIdx.x], 0) == 0) {
  }
}

// REMARK: 'printing' has no variant vectors: it prints
__global__ void printing(void) {
  printf("%d\n", threadIdx.x);
}

// REMARK: 'counting' has no variant vectors: it would spend its time on scattered accesses
__global__ void counting(const int *keys, int *counts) {
  atomicAdd(&counts[keys[threadIdx.x]], 1);
}
