// RUN: gpucc --target=ptx:sm_90 -fno-specialize --emit=asm %s -o %t.ptx
// RUN: FileCheck --input-file=%t.ptx %s
// RUN: %if cuda-toolkit %{ %toolkit/bin/ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

#define GRID_STRIDE(i, n)                                                                          \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; (i) < (n); (i) += blockDim.x * gridDim.x)

// CHECK-LABEL: .entry strided_sum(
// CHECK-NOT: div.
// CHECK: ld.global.b32
// CHECK-NOT: bra
// CHECK: ld.global.b32
// CHECK-NOT: bra
// CHECK: ld.global.b32
// CHECK-NOT: bra
// CHECK: ld.global.b32
// CHECK-COUNT-4: add{{(.rn)?}}.f32
__global__ void strided_sum(int n, const float *in, float *out) {
  float sum = 0;
  GRID_STRIDE(i, n) {
    sum += in[i];
  }
  out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry in_place(
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-COUNT-4: st.global.b32
__global__ void in_place(int n, float *x) {
  GRID_STRIDE(i, n) {
    x[i] *= 3;
  }
}

// CHECK-LABEL: .entry may_overlap(
// CHECK-COUNT-1: ld.global
// CHECK-NOT: ld.global
__global__ void may_overlap(int n, const float *in, float *out) {
  GRID_STRIDE(i, n) {
    out[i] = in[i];
  }
}

// CHECK-LABEL: .entry is_volatile(
// CHECK-COUNT-1: ld.global
// CHECK-NOT: ld.global
__global__ void is_volatile(int n, const float *in, const volatile int *flag, float *out) {
  float sum = 0;
  GRID_STRIDE(i, n) {
    sum += *flag * in[i];
  }
  *out = sum;
}

// CHECK-LABEL: .entry waits(
// CHECK-COUNT-1: bar.sync
// CHECK-NOT: bar.sync
__global__ void waits(int n, int step, float *x) {
  for (int i = 0; i < n; i += step) {
    x[i] += 1;
    __syncthreads();
  }
}

// CHECK-LABEL: .entry divides(
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b32
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b32
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b32
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b32
// CHECK-COUNT-4: div.rn
__global__ void divides(int n, float total, const float *restrict in, float *restrict out) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = in[i] / total;
  }
}

// The loop extends no index, and counts down to zero.
// CHECK-LABEL: .entry window(
// CHECK: ld.global.b8
// CHECK-NOT: cvt.s64.s32
// CHECK: add.s32 [[LEFT:%r[0-9]+]], {{.*}}, -4;
// CHECK-NOT: cvt.s64.s32
// CHECK: setp.ne.b32 {{.*}}, [[LEFT]], 0;
__global__ void window(int n, const char *text, const char *pattern, int *out) {
  int start = blockIdx.x * blockDim.x + threadIdx.x;
  int matches = 0;
  for (int i = 0; i < n; i++) {
    matches += text[start + i] == pattern[i];
  }
  out[start] = matches;
}
