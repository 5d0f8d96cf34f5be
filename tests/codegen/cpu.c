// In the general variant, which kernels become loops over threads, and which need the scheduler.
// RUN: gpucc --target=cpu:x86-64-v3 -fno-specialize --emit=llvm %s -o - | FileCheck %s
// RUN: gpucc --target=cpu:aarch64-linux-gnu --emit=asm %s -o - | FileCheck --check-prefix=ARM %s

// An image needs only the C library, and exports only its entry points.
// RUN: gpucc --target=cpu:aarch64-linux-gnu --emit=bin %s -o %t.so
// RUN: llvm-readelf --file-header --dynamic %t.so | FileCheck --check-prefix=ELF --implicit-check-not=NEEDED %s
// RUN: llvm-nm --dynamic --defined-only %t.so | not grep -v '\.entry$'
// ELF: Machine: AArch64
// ELF: (NEEDED) Shared library: [libm.so.6]

// CHECK-LABEL: define {{.*}} @plain.entry(
// CHECK-NOT: alloca
// CHECK: fmul <8 x float>
// ARM-LABEL: plain.entry:
// ARM: fmul v{{[0-9]+}}.4s
__global__ void plain(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * 3;
}

// CHECK-LABEL: define {{.*}} @guarded.entry(
// CHECK: mask.full
// CHECK: load <8 x float>
// CHECK: @llvm.masked.load
__global__ void guarded(int n, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    x[i] *= 3;
  }
}

// The index is computed again and the counter is kept once, so no access needs a gather.
// CHECK-LABEL: define {{.*}} @uniform.entry(
// CHECK-NOT: {{alloca|gather|insertelement <8 x float>}}
// CHECK: fadd <8 x float>
// CHECK-NOT: {{gather|insertelement <8 x float>}}
__global__ void uniform(int rounds, const float *in, float *out) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  float sum = 0;
  for (long round = 0; round < rounds; round++) {
    tile[t] = in[round * 256 + t];
    __syncthreads();
    sum += tile[255 - t];
    __syncthreads();
  }
  out[t] = sum;
}

// CHECK-LABEL: define {{.*}} @divergent.entry(
// CHECK: alloca [1024 x %struct.Lane]
__global__ void divergent(int n, int *x) {
  if ((int)threadIdx.x >= n) {
    return;
  }
  x[threadIdx.x] = 1;
  __syncthreads();
  x[threadIdx.x + 1] += 1;
}

// CHECK-LABEL: define {{.*}} @polling.entry(
// CHECK: alloca [1024 x %struct.Lane]
__global__ void polling(int *flag) {
  while (atomicAdd(flag, 0) == 0) {
  }
}

// CHECK-LABEL: define {{.*}} @counting.entry(
// CHECK-NOT: {{alloca|atomicrmw}}
// CHECK: atomicrmw fadd
// CHECK-NOT: atomicrmw add
__global__ void counting(int n, const int *in, float *out) {
  __shared__ int bins[64];
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    atomicAdd(&bins[in[i]], 1);
  }
  __syncthreads();
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
