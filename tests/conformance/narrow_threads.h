// Tests of a 16-bit floating-point type and its pairs in calls, shuffles and atomics.
#include "narrow.h"

typedef struct {
  char tag;
  Narrow scale;
  Pair offset;
} Transform;

static __device__ __noinline__ Pair apply(Transform transform, Narrow x, Pair y) {
  return __hadd2(__hmul2(BOTH_HALVES(__hmul(transform.scale, x)), y), transform.offset);
}

TEST(passed_and_returned) {
  const Transform transform = {'t', NARROW(2), PAIR(0.5F, -1)};
  SAME(sizeof transform, 8);
  PAIR_IS(apply(transform, NARROW(3), PAIR(1, -2)), 6.5, -13);
}

TEST(shuffles, .threads = 32) {
  int lane = own_lane();
  Narrow own = NARROW(lane);
  IS(__shfl_sync(ALL_LANES, own, 5), 5);
  IS(__shfl_up_sync(ALL_LANES, own, 1, 8), lane % 8 ? lane - 1 : lane);
  IS(__shfl_down_sync(ALL_LANES, own, 2), lane < 30 ? lane + 2 : lane);
  IS(__shfl_xor_sync(ALL_LANES, own, 9), lane ^ 9);
}

TEST(shuffles_of_pairs, .threads = 32) {
  int lane = own_lane();
  Pair own = PAIR(lane, lane + 100);
  PAIR_IS(__shfl_sync(ALL_LANES, own, 1, 16), lane / 16 * 16 + 1, lane / 16 * 16 + 101);
  PAIR_IS(__shfl_xor_sync(ALL_LANES, own, 9), lane ^ 9, (lane ^ 9) + 100);
  IS(__shfl_up_sync(ALL_LANES, own, 1).y, lane > 0 ? lane + 99 : 100);
  IS(__shfl_down_sync(ALL_LANES, own, 1).x, lane < 31 ? lane + 1 : 31);
}

// Each of three neighbours gains 32, and the fourth is left alone.
static __device__ void check_atomic_neighbours(Test test, Narrow *sums) {
  if (threadIdx.x < 4) {
    sums[threadIdx.x] = NARROW(1);
  }
  __syncthreads();
  float before = float_of(value_of(atomicAdd(&sums[threadIdx.x % 3], NARROW(1))));
  HOLDS(before >= 1 && before <= 32);
  __syncthreads();
  IS(sums[threadIdx.x % 4], threadIdx.x % 4 < 3 ? 33 : 1);
  __syncthreads();
}

TEST(atomic_add, .threads = 96) {
  __shared__ Narrow shared[4];
  check_atomic_neighbours(test, (Narrow *)test.memory);
  check_atomic_neighbours(test, shared);
  check_atomic_neighbours(test, INT(1) ? shared : (Narrow *)test.memory);
}

static __device__ void check_atomic_pair(Test test, Pair *sum) {
  if (threadIdx.x == 0) {
    *sum = PAIR(1, 2);
    PAIR_IS(atomicAdd(sum, PAIR(1, 1)), 1, 2);
  }
  __syncthreads();
  atomicAdd(sum, PAIR(1, -0.5F));
  __syncthreads();
  PAIR_IS(*sum, 98, -45);
  __syncthreads();
}

TEST(atomic_add_of_pairs, .threads = 96) {
  __shared__ Pair shared;
  check_atomic_pair(test, (Pair *)test.memory);
  check_atomic_pair(test, &shared);
  check_atomic_pair(test, INT(1) ? &shared : (Pair *)test.memory);
}

TEST(atomic_add_across_blocks, .blocks = 32, .threads = 8, .launches = 2) {
  Pair *pair_sum = (Pair *)test.memory;
  Narrow *sum = (Narrow *)(pair_sum + 1) + 1;
  if (test.launch == 0) {
    atomicAdd(pair_sum, PAIR(1, -1));
    atomicAdd(sum, NARROW(0.5F));
  } else {
    PAIR_IS(*pair_sum, 256, -256);
    IS(*sum, 128);
  }
}

TEST(atomic_add_keeps_subnormals) {
  Narrow *sum = (Narrow *)test.memory;
  excuse_if(test.result, FORMAT == BFLOAT16);
  atomicAdd(sum, FROM_BITS((unsigned short)INT(1)));
  atomicAdd(sum, FROM_BITS((unsigned short)INT(2)));
  SAME(TO_BITS(*sum), 3);
}
