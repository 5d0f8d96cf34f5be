// RUN: gpucc --target=air --emit=llvm %s -o %t.ll
// RUN: FileCheck --implicit-check-not=addrspacecast --implicit-check-not=@llvm. \
// RUN:   --implicit-check-not=unreachable %s < %t.ll

// A tag is 60 bits up, so `lshr 60` is a test of one.
// DEFINE: %{tags} = grep -c 'lshr i64 .*, 60$'
// RUN: sed '/^define.*@chosen_at_run_time/,$d' %t.ll | not %{tags}

// CHECK-DAG: @add.WEIGHTS = internal {{.*}}addrspace(2) constant [4 x i32]
// CHECK-DAG: @tile{{.*}} = internal addrspace(3) global [32 x i32] undef

// A kernel has only the parameters that it uses.
// CHECK-LABEL: @add(ptr addrspace(1) %x, ptr addrspace(1) %sum, ptr addrspace(2) %gpucc_arguments,
// CHECK-SAME: <3 x i32> %threadIdx)
// CHECK: getelementptr i32, ptr addrspace(1)
// CHECK: load float, ptr addrspace(1)
// CHECK: load float, ptr addrspace(2)
// CHECK: store float %{{.*}}, ptr addrspace(1)
__global__ void __launch_bounds__(128) add(const float *x, const int *unused, float *sum) {
  static const float WEIGHTS[] = {1, 2, 3, 5};
  (void)unused;
  sum[threadIdx.x] = x[threadIdx.x] + WEIGHTS[threadIdx.x % 4];
}

typedef struct {
  int count;
  float *items;
} Span;

// CHECK-LABEL: @through_a_function(
// CHECK: load float, ptr addrspace(1)
// CHECK: call void @air.wg.barrier(i32 {{.*}}3, i32 {{.*}}1)
// CHECK: call {{.*}}@gpucc_function.copy(ptr addrspace(1) %{{.*}}, ptr addrspace(3) %
__noinline__ static void copy(float *to, const float *from);
__global__ void through_a_function(Span span) {
  __shared__ float tile[32];
  tile[threadIdx.x] = span.items[threadIdx.x];
  __syncthreads();
  copy(&span.items[threadIdx.x], &tile[threadIdx.x ^ 1]);
}

// CHECK: define internal {{.*}}@gpucc_function.copy(ptr addrspace(1) %{{.*}}, ptr addrspace(3) %
__noinline__ static void copy(float *to, const float *from) {
  *to = from[(int)*to];
}

// Aligning an address, or subtracting two, lets neither escape, so what is loaded is global.
// CHECK-LABEL: @through_integers(
// CHECK-SAME: ptr addrspace(3) %gpucc_dynamic_shared
// CHECK: load float, ptr addrspace(1)
// CHECK: store float %{{.*}}, ptr addrspace(3)
__global__ void through_integers(float **rows, long *skipped, int n) {
  extern __shared__ char bytes[];
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  float *aligned = (float *)(((unsigned long)(bytes + n) + 15) & ~15UL);
  aligned[threadIdx.x] = *rows[threadIdx.x];
  *skipped = (char *)aligned - bytes;
}

// CHECK-LABEL: @bytes_from_bytes(
// CHECK: %[[#PLACE:]] = getelementptr i8, ptr addrspace(1) %text, i64
// CHECK-NEXT: store i8 1, ptr addrspace(1) %[[#PLACE]]
__global__ void bytes_from_bytes(char *text, int row, int column) {
  (text + row)[column + 3] = 1;
}

// CHECK-LABEL: @warps(
// CHECK: @air.simd_shuffle_down.u.i32(i32 {{.*}}, i16 {{.*}}4)
// CHECK: @air.simd_shuffle.u.i32(
// CHECK: @air.simd_sum.u.i32(
__global__ void warps(unsigned *x) {
  unsigned value = __shfl_down_sync(~0U, x[threadIdx.x], 4);
  x[threadIdx.x] = __reduce_add_sync(~0U, __shfl_down_sync(~0U, value, threadIdx.x));
}

// CHECK-LABEL: @atomics(
// CHECK-DAG: @air.atomic.global.add.f32(
// CHECK-DAG: @air.atomic.global.min.s.i32(
// CHECK-DAG: @air.atomic.local.cmpxchg.weak.i32(
// CHECK: ret void
__global__ void atomics(float *x, int *least) {
  extern __shared__ float sums[];
  atomicAdd(x, atomicAdd(sums, 1));
  atomicMin(least, -1);
}

// CHECK-LABEL: @publishes(
// CHECK: @air.store.device_coherent.f32.p1f32(float
// CHECK: @air.atomic.fence(i32 {{.*}}3, i32 {{.*}}5, i32 {{.*}}2)
// CHECK: @air.atomic.global.store.i32(
__global__ void publishes(float *value, volatile int *flag) {
  *value = 1;
  __threadfence();
  *flag = 1;
}

typedef struct {
  float value;
  int index;
} Best;

// The optimiser copies the struct as one misaligned number.
// CHECK-LABEL: @copies_beside_a_fence(
// CHECK-NOT: ptr addrspace(1) %{{[0-9]+}}, align
// CHECK-COUNT-2: @air.load.device_coherent.i32.p1i32(
// CHECK-NOT: ptr addrspace(1) %{{[0-9]+}}, align
// CHECK: ret void
__global__ void copies_beside_a_fence(Best *best) {
  __threadfence();
  best[1] = best[threadIdx.x];
}

// CHECK-LABEL: @polls(
// CHECK-NOT: volatile
// CHECK: @air.atomic.global.cmpxchg.weak.i32(
// CHECK-NOT: volatile
// CHECK: ret void
__global__ void polls(const volatile Best *best, Best *copy, volatile _Float16 *flags) {
  *copy = *best;
  flags[1] = flags[0];
}

// The first address of shared memory may be 0, so it is compared with null only with its tag.
// CHECK-LABEL: @may_be_null(
// CHECK: %[[#ADDRESS:]] = ptrtoint ptr addrspace(3) %gpucc_dynamic_shared to i64
// CHECK: add i64 %[[#ADDRESS]], [[#mul(2, 1152921504606846976)]]
__global__ void may_be_null(int *x, int is_wanted) {
  extern __shared__ int words[];
  int *volatile chosen = is_wanted ? words : 0;
  *x = !chosen;
}

// Only the spaces that a pointer can be in get a branch.
// CHECK-LABEL: @chosen_at_run_time(
// CHECK: lshr i64 %{{.*}}, 60
// CHECK-NOT: store i32 7, ptr %
// CHECK-DAG: store i32 7, ptr addrspace(1)
// CHECK-DAG: store i32 7, ptr addrspace(3)
// CHECK-NOT: store i32 7
// CHECK: ret void
__global__ void chosen_at_run_time(int *x, int is_shared) {
  extern __shared__ int numbers[];
  int *chosen = is_shared ? numbers : x;
  chosen[threadIdx.x] = 7;
}

// CHECK: !{ptr @add, ![[#]], ![[#]], ![[#BOUND:]]}
// CHECK: !{i32 1, !"air.buffer", !"air.location_index", i32 2, i32 1, {{.*}} !"sum"}
// CHECK: ![[#BOUND]] = !{!"air.max_work_group_size", i32 128}
