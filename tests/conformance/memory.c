// memcpy, memset, and copies of whole objects, in each kind of memory.
#include "test.h"

enum { THREADS = 40, BYTES = 64 };

static __device__ unsigned char *own_global(Test test) {
  return (unsigned char *)test.memory + BYTES * threadIdx.x;
}

static __device__ void count_from(unsigned char *bytes, int first) {
  for (int i = 0; i < BYTES; i++) {
    bytes[i] = (unsigned char)(first + i);
  }
}

// Each thread copies another length, between other alignments.
static __device__ void check_copy(Test test, unsigned char *to, unsigned char *from) {
  unsigned size = threadIdx.x;
  unsigned start = threadIdx.x % 7;
  count_from(to, 0);
  count_from(from, 100);
  HOLDS(memcpy(to + start, from + threadIdx.x % 5, size) == to + start);
  for (unsigned i = 0; i < BYTES; i++) {
    SAME(to[i], i - start < size ? 100 + threadIdx.x % 5 + i - start : i);
  }
}

TEST(memcpy_of_any_size, .threads = THREADS) {
  __shared__ unsigned char shared[THREADS][BYTES];
  unsigned char local[BYTES];
  check_copy(test, shared[threadIdx.x], own_global(test));
  check_copy(test, local, shared[threadIdx.x]);
  check_copy(test, own_global(test), local);
}

static __device__ void check_fill(Test test, unsigned char *bytes) {
  unsigned start = threadIdx.x % 7;
  count_from(bytes, 0);
  HOLDS(memset(bytes + start, INT(0x1c3), threadIdx.x) == bytes + start);
  for (unsigned i = 0; i < BYTES; i++) {
    SAME(bytes[i], i - start < threadIdx.x ? 0xc3 : i);
  }
}

TEST(memset_of_any_size, .threads = THREADS) {
  __shared__ unsigned char shared[THREADS][BYTES];
  unsigned char local[BYTES];
  check_fill(test, own_global(test));
  check_fill(test, shared[threadIdx.x]);
  check_fill(test, local);
}

TEST(memcpy_of_an_unaligned_number, .threads = 8) {
  unsigned char *bytes = own_global(test);
  count_from(bytes, 1);
  uint64_t wide = 0;
  memcpy(&wide, bytes + threadIdx.x, sizeof wide);
  SAME(wide, 0x0807060504030201 + 0x0101010101010101ULL * threadIdx.x);
  const float one = FLOAT(1);
  memcpy(bytes + threadIdx.x, &one, sizeof one);
  SAME(bytes[threadIdx.x + 3], 0x3f);
}

typedef struct {
  int values[1001];
  char last;
} Large;

TEST(assignment_of_a_large_struct, .threads = 4) {
  __shared__ Large shared[4];
  Large *global = (Large *)test.memory + threadIdx.x;
  Large local = {{0}, 'z'};
  local.values[INT(1000) - threadIdx.x] = 5;
  shared[threadIdx.x] = local;
  *global = shared[threadIdx.x];
  __syncthreads();
  const Large *other = (Large *)test.memory + (threadIdx.x ^ 1);
  SAME(other->values[1000 - (threadIdx.x ^ 1)], 5);
  SAME(other->values[1000 - threadIdx.x], 0);
  SAME(other->last, 'z');
}

typedef struct {
  float values[128];
} Table;

static __device__ __noinline__ float spoil_and_read(Table table, int spoiled, int read) {
  table.values[spoiled] = -1;
  return table.values[read];
}

TEST(struct_by_value_indexed_at_run_time, .threads = 128) {
  Table table;
  for (int i = 0; i < 128; i++) {
    table.values[i] = (float)(i * i);
  }
  int t = threadIdx.x;
  EXACTLY(spoil_and_read(table, 5, t), t == 5 ? -1 : t * t);
  EXACTLY(table.values[INT(5)], 25);
}

TEST(seven_accumulators, .threads = 32) {
  float sums[7] = {0};
  for (int round = 0; round < INT(10); round++) {
    for (int i = 0; i < 7; i++) {
      sums[i] += (float)(i * round + threadIdx.x);
    }
  }
  for (int i = 0; i < 7; i++) {
    EXACTLY(sums[i], 45 * i + 10 * threadIdx.x);
  }
}

TEST(large_private_array, .threads = 33) {
  unsigned short values[8000];
  for (unsigned i = 0; i < LENGTH(values); i++) {
    values[i] = (unsigned short)(i + threadIdx.x);
  }
  __syncthreads();
  SAME(values[7999 - threadIdx.x], 7999);
}

#ifdef __GPUCC__
TEST(memmove_in_both_directions, .threads = 17) {
  unsigned char *bytes = own_global(test);
  count_from(bytes, 0);
  memmove(bytes + threadIdx.x, bytes + 8, UINT(40));
  for (unsigned i = 0; i < BYTES; i++) {
    SAME(bytes[i], i - threadIdx.x < 40 ? 8 + i - threadIdx.x : i);
  }
}

static __noinline__ int store_then_read(int *integer, float *real) {
  *integer = 1;
  *real = 2;
  return *integer;
}

TEST(access_through_another_type) {
  SAME(store_then_read(test.memory, (float *)test.memory + test.zero), 0x40000000);
}
#endif
