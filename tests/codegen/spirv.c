// RUN: gpucc --target=spirv --emit=asm %s -o %t.asm
// RUN: FileCheck --check-prefix=MODULE --implicit-check-not=Float64 %s < %t.asm
// RUN: gpucc --target=spirv --emit=llvm %s -o - | FileCheck %s
// RUN: gpucc --target=spirv --emit=bin %s -o %t.spv && od -An -N8 -tx4 %t.spv | grep '07230203 00010300'

// Float maths and printing a float need no double.
// MODULE: OpMemoryModel Physical64 OpenCL
// MODULE: OpEntryPoint Kernel %[[#FIRST:]] "gpucc_kernel_address_spaces"
// MODULE: OpExecutionMode %[[#FIRST]] SubgroupSize 32
// MODULE: OpExecutionMode %[[#FIRST]] ContractionOff
// MODULE: OpDecorate %[[#SHARED:]] Alignment 16
// MODULE: %[[#FIRST]] = OpFunction
// MODULE-NEXT: %[[#SHARED]] = OpFunctionParameter

static void copy(float *to, const float *from) {
  *to = *from;
}

typedef struct {
  int count;
  float *items;
} Span;

// CHECK-LABEL: @gpucc_kernel_address_spaces(ptr addrspace(3) align 16
// CHECK-NOT: addrspace(4)
// CHECK: load float, ptr addrspace(1)
// CHECK: store float %{{.*}}, ptr addrspace(3)
// CHECK: ControlBarrier
// CHECK: load float, ptr addrspace(3)
// CHECK: store float %{{.*}}, ptr addrspace(1)
// CHECK-NEXT: ret void
__global__ void address_spaces(float *x, Span span) {
  __shared__ float tile[32];
  copy(&tile[threadIdx.x], &x[threadIdx.x]);
  __syncthreads();
  copy(&span.items[threadIdx.x], &tile[31 - threadIdx.x]);
}

// No driver is trusted with more than 16.
// CHECK-LABEL: @gpucc_kernel_aligned_shared(
// CHECK: ptrtoint ptr addrspace(3) %0
// CHECK: and i64 %{{.*}}, 31
// CHECK: store float %{{.*}}, ptr addrspace(3)
__global__ void aligned_shared(float *x) {
  __shared__ __align__(32) float tile[32];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[31 - threadIdx.x];
}

// CHECK-LABEL: @gpucc_kernel_contraction(
// CHECK: @llvm.fma.f32
// CHECK: fmul
// CHECK: fadd
// CHECK-NOT: @llvm.fma
// CHECK: ret void
__global__ void contraction(float *x) {
  x[0] = x[1] * x[2] + x[3];
  x[4] = __fmul_rn(x[5], x[6]) + x[7];
}

// CHECK-LABEL: @gpucc_kernel_known_space(
// CHECK-NOT: GenericCastToPtr
// CHECK: AtomicFAddEXTPU3AS1f
// CHECK-NEXT: ret void
__global__ void known_space(float *x) {
  atomicAdd(x, 1.0F);
}

// CHECK-LABEL: @gpucc_kernel_unknown_space(
// CHECK-DAG: GenericCastToPtrExplicit_ToGlobal
// CHECK-DAG: AtomicSMinPU3AS1i
// CHECK-DAG: AtomicSMinPU3AS3i
// CHECK: {{^}}}
__global__ void unknown_space(int **place) {
  atomicMin(*place, -1);
}

// A plain load could be served from a cache that other blocks' stores do not reach.
// CHECK-LABEL: @gpucc_kernel_volatile_word(
// CHECK: AtomicLoadPU3AS1i
// CHECK: AtomicStorePU3AS1i
__global__ void volatile_word(volatile float *x) {
  x[1] = x[0];
}

__global__ void floats_only(float *x) {
  printf("%f\n", sinf(x[0]) + powf(x[1], x[2]) + erfcf(x[3]) + tgammaf(x[4]) + (float)(long)x[5]);
}

// A driver has functions of these names.
// CHECK-LABEL: @gpucc_kernel_barrier(
__global__ void barrier(int *x) {
  *x = 1;
}
