// __constant__ and __device__ variables.
// Copies of a test would share its variables.
#ifdef COPIES
#undef COPIES
#define COPIES 1
#endif

#include "test.h"

typedef struct {
  char tag;
  double weight;
  short range[3];
} Entry;

__constant__ int answer = 42;
__constant__ float taps[5] = {0.5F, -1, 2, 0.25F};
__constant__ Entry entries[2] = {{'a', 1.5, {1, 2, 3}}, {'b', -2.5, {-4, -5, -6}}};
__constant__ unsigned char grid[2][3] = {{1, 2, 3}, {200, 201, 202}};
static __device__ __constant__ long long both_annotations = -0x100000001;

TEST(constant_scalars) {
  SAME(answer, 42);
  SAME(both_annotations, -0x100000001);
}

TEST(constant_indexed_by_thread, .threads = 5) {
  const float wanted[] = {0.5F, -1, 2, 0.25F, 0};
  EXACTLY(taps[threadIdx.x], wanted[threadIdx.x]);
  SAME(grid[threadIdx.x % 2][threadIdx.x % 3], (threadIdx.x % 2 ? 200 : 1) + threadIdx.x % 3);
}

TEST(constant_structs) {
  Entry entry = entries[INT(1)];
  SAME(entry.tag, 'b');
  EXACTLY(entry.weight, -2.5);
  SAME(entry.range[INT(2)], -6);
  SAME(entries[INT(0)].range[INT(1)], 2);
}

static __device__ __noinline__ float second_of(const float *values) {
  return values[1];
}

TEST(constant_through_a_plain_pointer, .threads = 2) {
  float *global = (float *)test.memory + 2 * threadIdx.x;
  global[1] = 7;
  EXACTLY(second_of(threadIdx.x == 0 ? taps : global), threadIdx.x == 0 ? -1 : 7);
}

// With the others, this nearly fills CUDA's 64 KiB.
__constant__ int large[16000] = {3};

TEST(constant_of_64000_bytes) {
  SAME(large[INT(0)], 3);
  SAME(large[INT(15999)], 0);
}

__device__ int starts_at_zero[100];
__device__ Entry initialised = {'z', 0.125, {7, 8, 9}};
__device__ const short primes[] = {2, 3, 5, 7, 11};

TEST(device_initial_values, .threads = 100) {
  SAME(starts_at_zero[threadIdx.x], 0);
  EXACTLY(initialised.weight, 0.125);
  SAME(initialised.range[threadIdx.x % 3], 7 + threadIdx.x % 3);
  SAME(primes[INT(4)], 11);
}

__device__ int running_total = 100;

TEST(device_lasts_between_launches, .launches = 3) {
  SAME(running_total, 100 + 11 * test.launch);
  running_total += 11;
}

static __device__ unsigned of_each_block[8];

TEST(device_is_one_for_all_blocks, .blocks = 8, .launches = 2) {
  if (test.launch == 0) {
    of_each_block[blockIdx.x] = blockIdx.x + 1;
  } else {
    SAME(of_each_block[7 - blockIdx.x], 8 - blockIdx.x);
  }
}

static __device__ int handed_over;

TEST(device_across_a_barrier, .threads = 64) {
  if (threadIdx.x == 63) {
    handed_over = 5;
  }
  __syncthreads();
  SAME(handed_over, 5);
}

__device__ int targets[3] = {10, 20, 30};
__device__ int *pointer_to_target = &targets[1];
__constant__ int *constant_pointer = &targets[2];
__device__ const char *words[] = {"zero", "one"};

TEST(initialised_with_addresses) {
  SAME(pointer_to_target[INT(-1)], 10);
  *constant_pointer += 1;
  SAME(targets[INT(2)], 31);
  SAME(words[INT(1)][2], 'e');
}

static __device__ int next_serial(void) {
  static int serial = 5;
  return serial++;
}

TEST(static_in_a_function, .launches = 2) {
  SAME(next_serial(), 5 + 2 * test.launch);
  SAME(next_serial(), 6 + 2 * test.launch);
}
