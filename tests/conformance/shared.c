// Shared memory, and pointers whose kind of memory is decided at run time.
#include "test.h"

TEST(one_for_each_block, .blocks = 40, .threads = 32) {
  __shared__ unsigned owner;
  if (threadIdx.x == 31) {
    owner = blockIdx.x;
  }
  __syncthreads();
  SAME(owner, blockIdx.x);
}

__shared__ int at_file_scope[32];

static __device__ __noinline__ int *in_a_function(void) {
  static __shared__ int values[32];
  return values;
}

TEST(declarations_are_distinct, .threads = 32) {
  const int size = 32;
  __shared__ int sized_by_a_constant[size];
  int t = threadIdx.x;
  at_file_scope[t] = t;
  in_a_function()[t] = 100 + t;
  sized_by_a_constant[t] = 200 + t;
  __syncthreads();
  SAME(at_file_scope[t ^ 1], t ^ 1);
  SAME(in_a_function()[t ^ 1], 100 + (t ^ 1));
  SAME(sized_by_a_constant[t ^ 1], 200 + (t ^ 1));
}

TEST(declaration_that_a_switch_jumps_over, .threads = 32) {
  switch (INT(1)) {
    __shared__ unsigned values[32];
  case 1:
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    SAME(values[threadIdx.x ^ 1], threadIdx.x ^ 1);
    break;
  default:
    break;
  }
}

TEST(neighbouring_bytes, .threads = 128) {
  __shared__ unsigned char bytes[128];
  __shared__ short shorts[128];
  bytes[threadIdx.x] = (unsigned char)(threadIdx.x + 100);
  shorts[threadIdx.x] = (short)-threadIdx.x;
  __syncthreads();
  int other = threadIdx.x ^ 3;
  SAME(bytes[other], other + 100);
  SAME(shorts[other], -other);
}

TEST(transposed_tile, .threads = 16, .threads_y = 16) {
  __shared__ double tile[16][17];
  tile[threadIdx.y][threadIdx.x] = double_of(SUM(threadIdx.y, QUOTIENT(threadIdx.x, 16)));
  __syncthreads();
  EXACTLY(tile[threadIdx.x][threadIdx.y], SUM(threadIdx.x, QUOTIENT(threadIdx.y, 16)));
}

// Each word is written by one thread and read by another.
static __device__ void check_words(Test test, unsigned *words, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    words[i] = i * 7 + blockIdx.x;
  }
  __syncthreads();
  for (unsigned i = threadIdx.x + 1; i < count; i += blockDim.x) {
    SAME(words[i], i * 7 + blockIdx.x);
  }
}

// All that Apple's GPUs have.
TEST(static_32_kib, .blocks = 3, .threads = 64) {
  __shared__ unsigned words[32768 / 4];
  check_words(test, words, LENGTH(words));
}

TEST(static_48_kib_with_large_shared, .blocks = 3, .threads = 64) {
  __shared__ unsigned words[49152 / 4];
  check_words(test, words, LENGTH(words));
}

extern __shared__ unsigned dynamic_words[];

static __device__ void check_dynamic_beside_static(Test test, unsigned bytes) {
  __shared__ int fixed;
  if (threadIdx.x == 0) {
    fixed = INT(-9);
  }
  check_words(test, dynamic_words, bytes / 4);
  SAME(fixed, -9);
}

TEST(dynamic_32000_bytes_beside_static, .blocks = 2, .threads = 64, .shared_bytes = 32000) {
  check_dynamic_beside_static(test, 32000);
}

TEST(dynamic_48_kib_beside_static_with_large_launch, .blocks = 2, .threads = 64,
     .shared_bytes = 49152) {
  check_dynamic_beside_static(test, 49152);
}

// More than CUDA allows without an opt-in, and less than the 64 KiB of an AMD GPU.
TEST(dynamic_60000_bytes_with_large_launch, .blocks = 2, .threads = 64, .shared_bytes = 60000) {
  check_dynamic_beside_static(test, 60000);
}

TEST(dynamic_is_aligned_to_16, .threads = 3, .shared_bytes = 48) {
  __shared__ char three[3];
  extern __shared__ float reals[];
  three[threadIdx.x] = (char)threadIdx.x;
  for (unsigned i = threadIdx.x; i < 12; i += 3) {
    reals[i] = (float)i;
  }
  __syncthreads();
  SAME(ULONG((uintptr_t)reals) % 16, 0);
  float4 four = ((float4 *)reals)[threadIdx.x];
  EXACTLY(four.x + four.y + four.z + four.w, 16 * threadIdx.x + 6);
  SAME(three[2 - threadIdx.x], 2 - threadIdx.x);
}

TEST(dynamic_arrays_share_an_address, .shared_bytes = 8) {
  extern __shared__ unsigned char dynamic_bytes[];
  dynamic_words[1] = UINT(0x04030201);
  __syncthreads();
  SAME(dynamic_bytes[6], 3);
  SAME(ULONG((uintptr_t)dynamic_bytes), (uintptr_t)dynamic_words);
}

typedef struct {
  int *target;
} Reference;

static __device__ __noinline__ void add_through(const Reference *reference, int amount) {
  *reference->target += amount;
}

TEST(pointer_to_any_memory, .threads = 48) {
  __shared__ int shared[48];
  int *global = (int *)test.memory;
  int local = 0;
  int t = threadIdx.x;
  shared[t] = 0;
  const Reference references[] = {{&global[t]}, {&shared[t]}, {&local}};
  add_through(&references[t % 3], 5);
  SAME(global[t], t % 3 == 0 ? 5 : 0);
  SAME(shared[t], t % 3 == 1 ? 5 : 0);
  SAME(local, t % 3 == 2 ? 5 : 0);
}

TEST(pointers_stored_in_memory, .threads = 32) {
  __shared__ int values[32];
  __shared__ int *in_shared[32];
  int **in_global = (int **)test.memory;
  int t = threadIdx.x;
  values[t] = 3 * t;
  in_shared[t] = &values[t];
  in_global[t] = &values[31 - t];
  __syncthreads();
  SAME(*in_shared[t ^ 1], 3 * (t ^ 1));
  SAME(*in_global[t ^ 1], 3 * (31 - (t ^ 1)));
  SAME(in_shared[t] - in_global[t], 2 * t - 31);
}

// On a GPU the first shared variable is at offset 0 of its window.
TEST(shared_address_is_not_null) {
  __shared__ int first;
  int *pointer = INT(1) ? &first : (int *)test.memory;
  int *absent = INT(0) ? &first : NULL;
  HOLDS(pointer != NULL);
  HOLDS(pointer != (int *)test.memory);
  HOLDS(absent == NULL);
  first = INT(6);
  SAME(*(int *)ULONG((uintptr_t)pointer), 6);
}

// The integer hides the alignment, which a compiler would otherwise take for granted.
TEST(large_alignments, .threads = 3) {
  __shared__ __align__(1024) char shared[8];
  __align__(256) char own[8] = {0};
  own[INT(7)] = shared[threadIdx.x] = 5;
  SAME(ULONG((uintptr_t)shared) % 1024, 0);
  SAME(ULONG((uintptr_t)own) % 256, 0);
  SAME(own[INT(7)] + shared[threadIdx.x], 10);
}
