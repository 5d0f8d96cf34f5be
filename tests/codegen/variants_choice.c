// Which variants the costs ask for, and what --remarks says of them.
// RUN: gpucc --target=ptx:sm_90 --remarks --emit=asm %s -o %t.ptx 2>&1 | grep remark: | FileCheck %s
// RUN: gpucc --target=ptx:sm_90 --emit=asm %s -o %t.quiet.ptx 2>&1 | count 0
// RUN: cmp %t.ptx %t.quiet.ptx

// RUN: gpucc --target=ptx --remarks -fno-specialize --emit=asm %s -o %t.ptx 2>&1 | FileCheck --check-prefix=OFF %s
// OFF: remark: for ptx, 'scale' has no variants: -fno-specialize is given
// RUN: not grep '\.entry .*__' %t.ptx
// RUN: gpucc --target=ptx --remarks -O2 --emit=asm %s -o %t.ptx 2>&1 | FileCheck --check-prefix=LEVEL %s
// LEVEL: remark: for ptx, 'scale' has no variants: they need -O3
// RUN: not grep '\.entry .*__' %t.ptx

// One name stands for several processors, and is spoken of once.
// RUN: gpucc --target=amdgcn:gfx942,amdgcn:gfx90a,spirv --remarks %s -o %t.o 2>&1 | grep remark: | FileCheck --check-prefix=OTHERS %s
// OTHERS: for amdgcn:gfx942, 'scale' has the variant threads_4x1
// OTHERS-NOT: 'scale' has the variant blocks
// OTHERS: for spirv, 'scale' has no variants
// OTHERS: for spirv, 'row_sums' has the variant apart

// RUN: for name in wide blocks_3x1 threads_1x1 blocks_16x8 apart_of_0 aligned_of_2000 threads_4x1_ ''; do not gpucc --variants=apart,$name %s -o %t.o; done 2>&1 | grep -c "error: --variants does not take" | grep -x 8

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

// CHECK: variants_choice.c:[[@LINE+2]]:17: remark: for ptx:sm_90, 'scale' has the variant threads_4x1, which gives each thread the work of 4 by 1 neighbours, with wider accesses, if in, out are apart; in is a multiple of 16; out is a multiple of 16; the grid is large enough
// CHECK-NEXT: 'scale' has the variant blocks_4x1, which gives each block the work of 4 by 1 if the grid is large enough
__global__ void scale(int n, const float *in, float *out) {
  int i = X;
  if (i < n) {
    out[i] = 2 * in[i];
  }
}

// CHECK-NEXT: 'scale_bytes' has the variant threads_16x1, {{.*}}blockDim.x is 128
// CHECK-NEXT: 'scale_bytes' has the variant blocks_8x1
__global__ void scale_bytes(char *bytes) {
  bytes[blockIdx.x * 128 + threadIdx.x] *= 2;
}

// CHECK-NEXT: 'scale_quads' is not merged: it has enough for each thread to do
// CHECK-NEXT: 'scale_quads' has no variants
__global__ void scale_quads(const float4 *in, float4 *out) {
  float4 v = in[X];
  out[X] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}

typedef struct {
  int width;
  const float *elements;
} Matrix;

// CHECK-NEXT: 'row_sums' is not merged: it relies on the cache
// CHECK-NEXT: 'row_sums' has the variant aligned, {{.*}} in.elements is a multiple of 16; in.width is a multiple of 4
// CHECK-NEXT: 'row_sums' has the variant sparse, {{.*}} the grid is small
// CHECK-NEXT: 'row_sums' has the variant apart
__global__ void row_sums(Matrix in, float *sums) {
  int row = X;
  for (int j = 0; j < in.width; j++) {
    sums[row] += in.elements[row * in.width + j];
  }
}

// CHECK-NEXT: 'product' has the variant threads_4x4, {{.*}} n is a multiple of 4
// CHECK-NEXT: 'product' has the variant threads_2x2
// CHECK-NEXT: 'product' has the variant blocks_4x4
__global__ void product(int n, const float *a, const float *b, float *c) {
  int column = X;
  int row = Y;
  float sum = 0;
  for (int k = 0; k < n; k++) {
    sum += a[row * n + k] * b[k * n + column];
  }
  c[row * n + column] = sum;
}

// CHECK: 'first_warp' has the variant blocks_8x1, {{.*}} gridDim.x is a multiple of 8
__global__ void first_warp(const int *in, int *out) {
  int value = in[X];
  if (threadIdx.x < 32) {
    out[blockIdx.x] = __reduce_add_sync(~0U, value);
  }
}

// CHECK-NEXT: 'search' is not merged: it has a loop that neighbouring threads may leave at different times
__global__ void search(const int *next, int *out) {
  int at = X;
  while (next[at] > 0) {
    at = next[at];
  }
  out[X] = at;
}

// CHECK: 'leave_early' is not merged: it has a barrier or warp operation that one block may reach without the next
__global__ void leave_early(int n, int *out) {
  if (X >= n) {
    return;
  }
  __syncthreads();
  out[X] = 1;
}

// CHECK: 'last_block' is not merged: it has a fence, so its blocks may depend on each other
__global__ void last_block(int *parts, int *count) {
  parts[blockIdx.x] = 1;
  __threadfence();
  atomicAdd(count, 1);
}

// CHECK: 'wait_for_turn' is not merged: it may wait for another thread's store
__global__ void wait_for_turn(int *turn) {
  while (atomicAdd(turn, 0) != blockIdx.x) {
  }
  atomicAdd(turn, 1);
}

// CHECK: 'wait_past_cache' is not merged: it has __ldcg or __ldcv in a loop
__global__ void wait_past_cache(int *flags) {
  while (!__ldcv(&flags[blockIdx.x])) {
  }
  __stwt(&flags[blockIdx.x + 1], 1);
}

// CHECK: 'poll' is not merged: it has volatile accesses to global memory
__global__ void poll(volatile int *flags) {
  flags[X] = flags[0];
}

// CHECK: 'report' is not merged: it prints or asserts
__global__ void report(void) {
  printf("%d\n", X);
}

// CHECK: 'few_weights' has the variant threads_4x1
__global__ void few_weights(const float *in, float *out) {
  float sum = 0;
  for (int k = -2; k <= 2; k++) {
    sum += in[(int)X + k] * expf(-0.5F * k * k);
  }
  out[X] = sum;
}

// CHECK: 'many_weights' has no variants: one might find a maths function's argument to be a constant
__global__ void many_weights(const float *in, float *out) {
  float sum = 0;
  for (int k = -200; k <= 200; k++) {
    sum += in[(int)X + k] * expf(-0.5F * k * k);
  }
  out[X] = sum;
}
