// RUN: gpucc --target=ptx:sm_90 --emit=asm %s -o %t.ptx
// RUN: FileCheck --input-file=%t.ptx --implicit-check-not=.local %s
// RUN: %if cuda-toolkit %{ %toolkit/bin/ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

// CHECK: .version 7.8
// CHECK: .target sm_90

static void copy(float *to, const float *from) {
  *to = *from;
}

// CHECK-LABEL: .entry address_spaces(
// CHECK: ld.global.b32
// CHECK: st.shared.b32
// CHECK: bar.sync
// CHECK: ld.shared.b32
// CHECK: st.global.b32
__global__ void address_spaces(float *x) {
  __shared__ float tile[32];
  copy(&tile[threadIdx.x], &x[threadIdx.x]);
  __syncthreads();
  copy(&x[threadIdx.x], &tile[31 - threadIdx.x]);
}

// Only memory that no thread writes may come through the non-coherent cache.
// CHECK-LABEL: .entry caches(
// CHECK-COUNT-1: ld.global.nc.b32
// CHECK-NOT: ld.global.nc
__global__ void caches(const float *restrict constant, float *restrict written,
                       const float *restrict escaping, const float **kept, const float *plain) {
  *kept = escaping;
  written[threadIdx.x] = constant[threadIdx.x] + written[1] + escaping[2] + plain[3];
}

typedef struct {
  float values[128];
} Table;

// CHECK-LABEL: .entry indexed_argument(
// CHECK: ld.param.b32 %r{{[0-9]+}}, [%rd
__global__ void indexed_argument(Table table, float *out) {
  out[threadIdx.x] = table.values[threadIdx.x];
}

// CHECK-LABEL: .entry accumulators(
// CHECK: fma.rn.f32
__global__ void accumulators(int n, const float *in, float *out) {
  float sums[7] = {0};
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 7; k++) {
      sums[k] += in[i + k] * in[k];
    }
  }
  memcpy(out, sums, sizeof sums);
}

// CHECK-LABEL: .entry one_barrier(
// CHECK: bar.sync
// CHECK-NOT: bar.sync
__global__ void one_barrier(int *x, int *y) {
  if (threadIdx.x < 7) {
    *x = 1;
  }
  __syncthreads();
  if (threadIdx.x < 7) {
    *y = 2;
  }
}

// CHECK-LABEL: .entry atomics(
// CHECK: atom.global.add.f32
// CHECK: atom.relaxed.gpu.global.cas.b32
// CHECK: atom.global.min.s32
// CHECK: atom.global.min.u32
__global__ void atomics(float *real, int *integer, unsigned *natural) {
  atomicAdd(real, 1);
  atomicMin(integer, atomicCAS(natural, 1, 2));
  atomicMin(natural, 3);
}

// CHECK-LABEL: .entry narrow_store(
// CHECK: mul{{(.rn)?}}.f64 [[PRODUCT:%rd[0-9]+]]
// CHECK: cvt.u32.u64 [[LOW:%low[0-9]+]], [[PRODUCT]];
// CHECK-NEXT: st.global.b32 [{{.*}}], [[LOW]];
__global__ void narrow_store(double x, unsigned *out) {
  x *= 3;
  *out = *(unsigned *)&x;
}

// The main loop has four loads and is left open to ptxas. `#pragma unroll 1` is obeyed.
// CHECK-LABEL: .entry unrolled(
// CHECK-NOT: nounroll
// CHECK-COUNT-7: ld.global.b32
// CHECK: .pragma "nounroll"
// CHECK-COUNT-1: ld.global.b64
// CHECK-NOT: ld.global
__global__ void unrolled(int n, const float *in, const double *wide, double *out) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    sum += in[i];
  }
  double wide_sum = sum;
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    wide_sum += wide[i];
  }
  *out = wide_sum;
}

// CHECK-LABEL: .entry ordered_updates(
// CHECK: fence.acq_rel.gpu
// CHECK-NEXT: atom.global.add
// CHECK-NEXT: atom.global.exch
// CHECK-NEXT: fence.acq_rel.gpu
// CHECK-NEXT: fence.sc.gpu
// CHECK-NEXT: atom.global.or
// CHECK-NEXT: fence.acq_rel.gpu
__global__ void ordered_updates(int *x) {
  __atomic_fetch_add(x, 1, __ATOMIC_RELEASE);
  int old = __atomic_exchange_n(x + 1, 1, __ATOMIC_ACQUIRE);
  x[3] = old + __atomic_fetch_or(x + 2, 1, __ATOMIC_SEQ_CST);
}

// CHECK-LABEL: .entry one_variable(
// CHECK: bar.sync
// CHECK: bar.sync
// CHECK: ld.global.b32 {{.*}}[any_is_set]
static int any_is_set;
__global__ void one_variable(int *x) {
  any_is_set = 0;
  __syncthreads();
  if (x[threadIdx.x]) {
    any_is_set = x[threadIdx.x];
  }
  __syncthreads();
  x[threadIdx.x] = any_is_set;
}

// A null that was converted to a shared address would not convert back.
// CHECK-LABEL: .entry {{.*}}shared_or_null(
// CHECK-NOT: cvta.to.shared
// CHECK: ret;
__global__ void shared_or_null(int **x) {
  extern __shared__ int numbers[];
  *x = threadIdx.x % 2 ? numbers + threadIdx.x : 0;
}
