// The language's annotations and intrinsics become the instructions that they do under nvcc.
//
// RUN: gpucc --target=ptx:sm_90 --emit=asm %s -o %t.ptx
// RUN: FileCheck --input-file=%t.ptx --implicit-check-not=.local --implicit-check-not=gpucc_log %s
// RUN: %if cuda-toolkit %{ %toolkit/bin/ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
// RUN: gpucc --target=ptx:sm_75 --emit=asm %s -o - | not grep -E 'redux|noftz.bf16x2'
// RUN: gpucc --target=ptx:sm_75,cpu:x86_64,cpu:aarch64 %s -o %t.o

// CHECK-DAG: .const .align 4 .b8 gpucc_variable_weights[16]
// CHECK-DAG: .global .align 1 .b8 gpucc_variable_too_large[70000]
__constant__ float weights[4];
__constant__ char too_large[70000];

// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 256
// CHECK: .minnctapersm 4
// CHECK: ld.const.b32
__global__ void __launch_bounds__(256, 4) bounded(float *x) {
  *x = weights[threadIdx.x];
}

// CHECK-LABEL: .entry vectors(
// CHECK: ld.global.v4.b32
// CHECK: st.global.v4.b32
// CHECK: ld.global.v2.b32
// CHECK: st.global.v2.b32
__global__ void vectors(float4 *quads, float2 *pairs) {
  quads[threadIdx.x] = quads[threadIdx.x + 1024];
  float2 pair = pairs[threadIdx.x];
  pairs[threadIdx.x] = make_float2(pair.y + 1, pair.x + 1);
}

// CHECK-LABEL: .entry hints(
// CHECK: ld.global.nc.v4.b32
// CHECK: st.global.cs.v4.b32
// CHECK: ld.global.cs.b16
// CHECK: st.global.wt.b16
// CHECK: ld.global.cg.u8
// CHECK: st.global.cg.u8
__global__ void hints(int4 *quads, half *halves, char *bytes) {
  __stcs(quads, __ldg(quads + 1));
  __stwt(halves, __ldcs(halves + 1));
  __stcg(bytes, __ldcg(bytes + 1));
}

// CHECK-LABEL: .entry pairs(
// CHECK: fma.rn.f16x2
// CHECK: atom.add.noftz.f16x2
// CHECK: add.rn.bf16x2
// CHECK: atom.add.noftz.bf16x2
__global__ void pairs(half2 *h, nv_bfloat162 *b) {
  atomicAdd(h, __hfma2(h[1], h[2], h[3]));
  atomicAdd(b, __hadd2_rn(b[1], b[2]));
}

// CHECK-LABEL: .entry one_of_pair(
// CHECK-NOT: ld.volatile
// CHECK: st.volatile.global.b16
__global__ void one_of_pair(volatile half2 *pair, half value) {
  pair->y = value;
}

// CHECK-LABEL: .entry conversion(
// CHECK: cvt.rzi.s32.f32
// CHECK-NOT: selp
__global__ void conversion(int *out, float x) {
  *out = (int)x;
}

// CHECK-LABEL: .entry integers(
// CHECK: prmt.b32
// CHECK: dp4a.u32.u32
// CHECK: redux.sync.max.u32
// CHECK: atom.sys.inc.u32
// CHECK: atom.relaxed.sys.global.cas.b32
// CHECK: %clock64
__global__ void integers(unsigned *x, long long *time) {
  atomicInc_system(x, __reduce_max_sync(~0U, __dp4a(__byte_perm(x[1], x[2], x[3]), x[4], 0U)));
  atomicCAS_system(x, 1, 2);
  *time = clock64();
}
