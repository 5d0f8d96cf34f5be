// RUN: gpucc -fno-specialize --target=ptx:sm_90 --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,PTX %s
// RUN: gpucc -fno-specialize --target=ptx --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,PTX %s
// RUN: gpucc -fno-specialize --target=ptx:sm_75 --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,VOLTA \
// RUN:   --implicit-check-not=cp.async %s
// RUN: for processor in gfx90a gfx942 gfx950; do gpucc -fno-specialize --target=amdgcn:$processor \
// RUN:   --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,CDNA %s || exit 1; done
// RUN: gpucc -fno-specialize --target=amdgcn:gfx11-generic --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,RDNA %s
// RUN: gpucc -fno-specialize --target=amdgcn:gfx12-generic --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,RDNA \
// RUN:   --implicit-check-not=permlane %s
// RUN: for processor in gfx700 gfx908 gfx1030 gfx1250; do gpucc -fno-specialize --target=amdgcn:$processor \
// RUN:   --emit=asm %s -o - | FileCheck --implicit-check-not=mfma --implicit-check-not=v_wmma %s || exit 1; done
// RUN: gpucc -fno-specialize --target=air --emit=asm %s -o - | FileCheck --check-prefixes=CHECK,AIR %s

// A variant that knows the alignment loads factors by words, and stores sums in pairs.
// RUN: gpucc --target=ptx:sm_90 --emit=asm %s -o - | FileCheck --check-prefix=ALIGNED %s
// ALIGNED: entry from_global__aligned(
// ALIGNED-NOT: ld.global{{.*}}.b16 %rs{{[0-9]+}},
// ALIGNED: st.global.{{(v2.b32|b64)}}

// By default a file with tiles also has PTX for the first GPUs with all the instructions.
// RUN: gpucc --target=ptx,cpu:x86-64 --emit=fatbin %s -o %t && gpucc-info %t | FileCheck --check-prefix=IMAGES %s
// RUN: gpucc --target=ptx:sm_75 --emit=fatbin %s -o %t && gpucc-info %t | not grep sm_80
// IMAGES-DAG: ptx:sm_70
// IMAGES-DAG: ptx:sm_80

#define MULTIPLY(kind, a, b, stride, c)                                                            \
  gpucc_tile_a_##kind left;                                                                        \
  gpucc_tile_b_##kind right;                                                                       \
  gpucc_tile_float sum;                                                                            \
  gpucc_tile_fill(&sum, 0);                                                                        \
  gpucc_tile_load(&left, a, stride, GPUCC_ROW_MAJOR);                                              \
  gpucc_tile_load(&right, b, stride, GPUCC_ROW_MAJOR);                                             \
  gpucc_tile_multiply_add(&sum, &left, &right);                                                    \
  gpucc_tile_store(&sum, c, 16, GPUCC_ROW_MAJOR)

// CHECK-LABEL: {{(entry |^|void @)}}from_shared{{[(:]}}
// PTX: cp.async.cg.shared.global
// PTX: cp.async.commit_group;
// PTX: cp.async.wait_group 0;
// PTX-NOT: {{ld.shared|bra}}
// PTX: ldmatrix.sync.aligned.m8n8.x4.shared.b16
// PTX: ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16
// PTX-COUNT-2: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
// VOLTA-COUNT-4: mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32
// CDNA-NOT: ds_bpermute
// CDNA-COUNT-8: v_mfma_f32_4x4x4{{(_16b_)?}}f16 {{.*}} cbsz:2
// RDNA: v_wmma_f32_16x16x16_f16
// AIR-COUNT-8: call {{.*}}@air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f16.v64f16.v64f32(
__global__ void from_shared(const half *a, float *c) {
  __shared__ half staged[16][16];
  __pipeline_memcpy_async(staged[0] + 8 * threadIdx.x, a + 8 * threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  MULTIPLY(half, staged[0], staged[0], 16, c);
}

// CHECK-LABEL: {{(entry |^|void @)}}from_global{{[(:]}}
// PTX-NOT: ldmatrix
// PTX-COUNT-4: movmatrix
// PTX-COUNT-2: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// CDNA-COUNT-8: v_mfma_f32_4x4x4{{(_16b_)?}}bf16
// RDNA: v_wmma_f32_16x16x16_bf16
// AIR-COUNT-8: call {{.*}}@air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(
__global__ void from_global(const nv_bfloat16 *a, const nv_bfloat16 *b, int stride, float *c) {
  MULTIPLY(bfloat16, a, b, stride, c);
}

// The instructions ignore which lanes are active. So WMMA must be jumped over even where that seems
// not to pay, and MFMA needs both of a wavefront's warps.
// CHECK-LABEL: {{(entry |^|void @)}}in_some_warps{{[(:]}}
// CDNA: s_bcnt1_i32_b64
// CDNA-DAG: v_mfma
// CDNA-DAG: ds_bpermute
// RDNA: v_wmma
// RDNA: s_cbranch_execz
// RDNA: v_wmma
__global__ void in_some_warps(const half *a, const int *is_wanted, float *c) {
  MULTIPLY(half, a, a, 16, c);
  if (__builtin_expect(is_wanted[threadIdx.x / 32], 1)) {
    gpucc_tile_multiply_add(&sum, &left, &right);
  }
  gpucc_tile_store(&sum, c + 256, 16, GPUCC_ROW_MAJOR);
}

// Nor may a product follow its result into a branch.
// CHECK-LABEL: {{(entry |^|void @)}}used_by_some_lanes{{[(:]}}
// PTX-NOT: bra
// PTX-COUNT-2: mma.sync
// CDNA-NOT: saveexec
// CDNA-COUNT-8: v_mfma
// RDNA-NOT: {{saveexec|v_cmpx}}
// RDNA-COUNT-2: v_wmma
// RDNA: {{saveexec|v_cmpx}}
__global__ void used_by_some_lanes(const half *a, int columns, float *c) {
  gpucc_tile_a_half left;
  gpucc_tile_b_half right;
  gpucc_tile_float sum = {0};
  gpucc_tile_load(&left, a, 16, GPUCC_ROW_MAJOR);
  gpucc_tile_load(&right, a, 16, GPUCC_ROW_MAJOR);
  gpucc_tile_multiply_add(&sum, &left, &right);
  gpucc_tile_multiply_add(&sum, &left, &right);
  for (int i = 0; i < GPUCC_TILE_ELEMENTS; i++) {
    if (gpucc_tile_column(&sum, i) < columns) {
      c[gpucc_tile_row(&sum, i) * columns + gpucc_tile_column(&sum, i)] = sum.elements[i];
    }
  }
}

// Not all warps come, and there are more sums than a wavefront has registers for.
// CHECK-LABEL: {{(entry |^|void @)}}many_sums{{[(:]}}
// CDNA: v_mfma
__global__ void many_sums(unsigned warps, const half *a, float *c) {
  if (threadIdx.x / 32 >= warps) {
    return;
  }
  gpucc_tile_a_half left;
  gpucc_tile_b_half right;
  gpucc_tile_float sums[16] = {0};
#pragma unroll 1
  for (unsigned k = 0; k < warps; k++) {
    gpucc_tile_load(&left, a + 16 * k, 16, GPUCC_ROW_MAJOR);
#pragma unroll
    for (int i = 0; i < 16; i++) {
      gpucc_tile_load(&right, a + 16 * (k + i), 16, GPUCC_COLUMN_MAJOR);
      gpucc_tile_multiply_add(&sums[i], &left, &right);
    }
  }
#pragma unroll
  for (int i = 0; i < 16; i++) {
    gpucc_tile_store(&sums[i], c + 256 * i, 16, GPUCC_ROW_MAJOR);
  }
}

// CHECK-LABEL: {{(entry |^|void @)}}unknown_stride{{[(:]}}
// PTX-DAG: ldmatrix
// PTX-DAG: ld.shared
__global__ void unknown_stride(int stride, float *c) {
  extern __shared__ half dynamic[];
  MULTIPLY(half, dynamic, dynamic, stride, c);
}

// The optimiser must first find the pointer in the struct. Then the loads share one address, and
// the remainder stays of 32 bits.
// CHECK-LABEL: {{(entry |^|void @)}}ring_of_stages{{[(:]}}
// PTX-NOT: {{ld.shared|mul.hi.u64|\.local}}
// PTX: ldmatrix{{.*}}, [[[BASE:%r[0-9]+]]];
// PTX: add.s32 {{%r[0-9]+}}, [[BASE]], 32;
// PTX-NOT: {{ld.shared|mul.hi.u64|\.local}}
// PTX: ret;
__global__ void ring_of_stages(unsigned steps, float *c) {
  __shared__ half stages[3][16][40];
  struct {
    half (*stages)[16][40];
    gpucc_tile_a_half left[2];
  } work;
  work.stages = stages;
  gpucc_tile_b_half right;
  gpucc_tile_float sum;
  gpucc_tile_fill(&right, 1);
  gpucc_tile_fill(&sum, 0);
#pragma unroll 1
  for (unsigned step = 0; step < steps; step++) {
    for (int i = 0; i < 2; i++) {
      gpucc_tile_load(&work.left[i], &work.stages[step % 3][0][16 * i], 40, GPUCC_ROW_MAJOR);
      gpucc_tile_multiply_add(&sum, &work.left[i], &right);
    }
  }
  gpucc_tile_store(&sum, c, 16, GPUCC_ROW_MAJOR);
}

// CHECK-LABEL: {{(entry |^|void @)}}wait_at_run_time{{[(:]}}
// PTX-NOT: brx
// PTX: cp.async.wait_group
// PTX-NOT: brx
__global__ void wait_at_run_time(int batches) {
  __pipeline_wait_prior(batches);
}
