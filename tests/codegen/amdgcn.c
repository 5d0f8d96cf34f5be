// RUN: gpucc --target=amdgcn:gfx942 --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,WIDE \
// RUN:   --implicit-check-not=scratch_load --implicit-check-not=flat_load %s
// RUN: gpucc --target=amdgcn:gfx1100 --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,NARROW \
// RUN:   --implicit-check-not=scratch_load --implicit-check-not=flat_load %s

static void copy(float *to, const float *from) {
  *to = *from;
}

// CHECK-LABEL: {{^}}address_spaces:
// CHECK: global_load_{{dword|b32}}
// CHECK: ds_{{write|store}}_b32
// CHECK: s_barrier
// CHECK: ds_{{read|load}}_b32
// CHECK: global_store_{{dword|b32}}
// CHECK: .amdhsa_group_segment_fixed_size 128
__global__ void address_spaces(float *x) {
  __shared__ float tile[32];
  copy(&tile[threadIdx.x], &x[threadIdx.x]);
  __syncthreads();
  copy(&x[threadIdx.x], &tile[31 - threadIdx.x]);
}

// CHECK-LABEL: {{^}}dynamic_after_static:
// CHECK: ds_{{read|load}}_b128
// CHECK: .amdhsa_group_segment_fixed_size 16
__global__ void dynamic_after_static(float4 *out) {
  __shared__ volatile char bytes[3];
  extern __shared__ float4 rest[];
  bytes[threadIdx.x] = 1;
  out[0] = rest[threadIdx.x];
}

typedef struct {
  float values[128];
} Table;

// CHECK-LABEL: {{^}}indexed_argument:
// CHECK: .amdhsa_private_segment_fixed_size 0
__global__ void indexed_argument(Table table, float *out) {
  out[threadIdx.x] = table.values[threadIdx.x];
}

// CHECK-LABEL: {{^}}accumulators:
// CHECK: .amdhsa_private_segment_fixed_size 0
__global__ void accumulators(int n, const float *in, float *out) {
  float sums[7] = {0};
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 7; k++) {
      sums[k] += in[i + k] * in[k];
    }
  }
  memcpy(out, sums, sizeof sums);
}

// CHECK-LABEL: {{^}}one_barrier:
// CHECK: s_barrier
// CHECK-NOT: s_barrier
__global__ void one_barrier(int *x, int *y) {
  bool is_odd = threadIdx.x % 2;
  if (is_odd) {
    x[threadIdx.x] = 1;
  }
  __syncthreads();
  if (is_odd) {
    y[threadIdx.x] = 2;
  }
}

// CHECK-LABEL: {{^}}restricted_pointers:
// CHECK: global_store
// CHECK: s_barrier
// CHECK: global_load
// CHECK: s_barrier
// CHECK: global_store
__global__ void restricted_pointers(int *restrict x, int *restrict out) {
  x[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = x[threadIdx.x ^ 1];
  __syncthreads();
  x[threadIdx.x] = 2;
}

// A return needs nothing more, unless it comes after a store that the barrier must wait for. Turns
// take 16 bytes of shared memory.
// CHECK-LABEL: {{^}}returns_early:
// CHECK: .amdhsa_group_segment_fixed_size 4
// CHECK-LABEL: {{^}}stores_and_returns:
// CHECK: .amdhsa_group_segment_fixed_size 20
#define EARLY_RETURN(name, parting)                                                                \
  __global__ void name(int *out) {                                                                 \
    __shared__ int flag;                                                                           \
    if (threadIdx.x == 0) {                                                                        \
      parting;                                                                                     \
      return;                                                                                      \
    }                                                                                              \
    atomicOr(&flag, 1);                                                                            \
    __syncthreads();                                                                               \
    out[threadIdx.x] = flag;                                                                       \
  }
EARLY_RETURN(returns_early, )
EARLY_RETURN(stores_and_returns, flag = *out)

// CHECK-LABEL: {{^}}meets_at_two_calls:
// CHECK: .amdhsa_group_segment_fixed_size 16
__global__ void meets_at_two_calls(int *x) {
  if (threadIdx.x < 16) {
    __syncwarp();
    x[threadIdx.x] = x[16];
  } else {
    x[threadIdx.x] = 1;
    __syncwarp();
  }
}

// Folded into the conversion as a negation, the difference would be -0 for an x of 0.
// CHECK-LABEL: {{^}}from_zero:
// CHECK: v_sub{{(rev)?}}_f32
__global__ void from_zero(const float *x, double *out) {
  out[threadIdx.x] = 0 - x[threadIdx.x];
}

// CHECK-LABEL: {{^}}narrowed_product:
// CHECK-NOT: v_fma_mix
// CHECK: v_cvt_f16_f32
__global__ void narrowed_product(const float *x, half *out) {
  out[threadIdx.x] = (half)(x[threadIdx.x] * x[threadIdx.x + 1]);
}

// CHECK-LABEL: {{^}}saturating:
// CHECK-NOT: v_cndmask
// CHECK: v_cvt_i32_f32
// CHECK-NOT: v_cndmask
__global__ void saturating(const float *x, int *out) {
  out[threadIdx.x] = (int)x[threadIdx.x];
}

// The upper half of a wavefront of 64 has its own votes.
// CHECK-LABEL: {{^}}ballot:
// WIDE: v_mbcnt_hi
// NARROW-NOT: v_mbcnt
// CHECK: s_endpgm
__global__ void ballot(unsigned *x) {
  x[threadIdx.x] = __ballot_sync(~0U, x[threadIdx.x] > 5);
}

// CHECK-LABEL: {{^}}atomics:
// CHECK-NOT: cmpswap
// CHECK: global_atomic_add_f32
// CHECK: global_atomic_{{smin|min_i32}}
// CHECK: global_atomic_{{umin|min_u32}}
// CHECK: global_atomic_inc
// CHECK-NOT: cmpswap
// CHECK-NOT: sc1
__global__ void atomics(float *real, int *number, unsigned *natural) {
  atomicAdd(&real[threadIdx.x], 1);
  atomicMin(&number[threadIdx.x], -1);
  atomicMin(&natural[threadIdx.x], 7);
  atomicInc(&natural[threadIdx.x + 1], 7);
}

// PCIe has no minimum.
// CHECK-LABEL: {{^}}system_atomics:
// WIDE: global_atomic_add {{.*}} sc1
// CHECK: global_atomic_cmpswap
__global__ void system_atomics(int *number) {
  atomicAdd_system(&number[threadIdx.x], 1);
  atomicMin_system(&number[threadIdx.x + 1], -1);
}

// CHECK-LABEL: {{^}}pair_atomic:
// WIDE: global_atomic_pk_add_f16
// NARROW: global_atomic_cmpswap
__global__ void pair_atomic(half2 *pairs, half2 value) {
  atomicAdd(&pairs[threadIdx.x], value);
}

// No fence empties the scalar cache.
// CHECK-LABEL: {{^}}load_after_fence:
// CHECK: buffer_{{inv|gl1_inv}}
// CHECK-NOT: s_load
// CHECK: global_load
__global__ void load_after_fence(int *message) {
  __threadfence();
  message[threadIdx.x] = message[1000];
}

__constant__ float weight;

// CHECK-LABEL: {{^}}constant_variable:
// CHECK: gpucc_variable_weight@rel32@lo
// CHECK-NOT: global_load
// CHECK: s_endpgm
__global__ void constant_variable(float *x) {
  x[threadIdx.x] = 1;
  x[threadIdx.x + 100] = weight;
}

// CHECK-LABEL: {{^}}streaming:
// WIDE: global_load_dwordx4 {{.*}} nt
// NARROW: global_load_b128 {{.*}} slc
__global__ void streaming(float4 *x) {
  x[threadIdx.x + 1] = __ldcs(&x[threadIdx.x]);
}

// CHECK-LABEL: {{^}}cycles:
// WIDE: s_memtime
// NARROW: MSG_RTN_GET_REALTIME
__global__ void cycles(long long *x) {
  *x = clock64();
}
