// Portable IR has the form that ir/portable.h describes, at any level.
// RUN: gpucc --emit=portable %s -o - | FileCheck --implicit-check-not=nvvm --implicit-check-not=unreached %s
// RUN: gpucc --emit=portable -O0 %s -o - | FileCheck %s

// CHECK-DAG: @tile{{.*}} = internal addrspace(3) global [64 x float] undef, align 4
// CHECK-DAG: @gpucc_dynamic_shared = external addrspace(3) global [0 x i8], align 16

int unreached(void) {
  return 1;
}

// CHECK: define {{.*}}void @k(ptr noundef %in, ptr noundef %out) #[[KERNEL:[0-9]+]]
// CHECK: call i32 @gpucc.thread_index_x()
// CHECK: load float, ptr {{[^!]*}} !alias.scope
// CHECK: call {{.*}} @gpucc.sinf(
// CHECK: call void @gpucc.block_barrier(){{$}}
// CHECK: call {{.*}} @llvm.sqrt.f32(
// CHECK: store float {{.*}} !alias.scope {{.*}} !noalias
__global__ void k(const float *restrict in, float *restrict out) {
  __shared__ float tile[64];
  extern __shared__ float dynamic[];
  tile[threadIdx.x] = sinf(in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = sqrt(tile[0] + dynamic[0]);
}

// CHECK: declare void @gpucc.block_barrier() #[[BARRIER:[0-9]+]]
// CHECK-DAG: attributes #[[KERNEL]] = {{.*}}"gpucc.kernel"
// CHECK-DAG: attributes #[[BARRIER]] = { convergent
