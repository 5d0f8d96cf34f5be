// Barriers of the block and of the warp.
#include "test.h"

TEST(orders_shared_and_global_memory, .blocks = 3, .threads = 100) {
  __shared__ unsigned shared[100];
  unsigned *global = (unsigned *)test.memory + 100 * blockIdx.x;
  shared[threadIdx.x] = test.thread;
  global[threadIdx.x] = ~test.thread;
  __syncthreads();
  unsigned other = 99 - threadIdx.x;
  SAME(shared[other], 100 * blockIdx.x + other);
  SAME(global[other], ~(100 * blockIdx.x + other));
}

TEST(after_some_threads_return, .blocks = 4, .threads = 256) {
  __shared__ unsigned values[256];
  if (test.thread >= UINT(1000)) {
    return;
  }
  values[threadIdx.x] = test.thread;
  __syncthreads();
  SAME(values[threadIdx.x ^ 7], test.thread ^ 7);
}

// Both ways round, because a compiler may put either side of a branch first.
TEST(after_some_threads_store_and_return, .blocks = 2, .threads = 64) {
  __shared__ unsigned values[64];
  if (blockIdx.x == 0 && threadIdx.x == UINT(0)) {
    values[0] = 1000;
    return;
  }
  if (threadIdx.x >= UINT(50)) {
    values[threadIdx.x] = 7;
    return;
  }
  values[threadIdx.x] = 3;
  __syncthreads();
  SAME(values[0], blockIdx.x == 0 ? 1000 : 3);
  SAME(values[63], 7);
}

TEST(threads_return_round_by_round, .threads = 128) {
  __shared__ unsigned sums[128];
  sums[threadIdx.x] = threadIdx.x;
  for (unsigned step = UINT(64); step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x >= step) {
      return;
    }
    sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  SAME(sums[0], 127 * 64);
}

static __device__ void wait_for_block(void) {
  __syncthreads();
}

// Threading the first test through to the second would give each side a barrier of its own.
TEST(same_condition_on_both_sides, .threads = 64) {
  __shared__ int values[64];
  bool is_odd = (threadIdx.x & UINT(1)) != 0;
  if (is_odd) {
    values[threadIdx.x] = threadIdx.x;
  }
  wait_for_block();
  if (is_odd) {
    SAME(values[64 - threadIdx.x], 64 - threadIdx.x);
  } else {
    SAME(values[63 - threadIdx.x], 63 - threadIdx.x);
  }
}

static __device__ __noinline__ int from_the_right(int *values, int value) {
  values[threadIdx.x] = value;
  __syncthreads();
  int taken = values[(threadIdx.x + 1) % blockDim.x];
  __syncthreads();
  return taken;
}

TEST(in_a_function_in_a_loop, .blocks = 5, .threads = 50) {
  __shared__ int values[50];
  int value = threadIdx.x;
  for (unsigned round = 0; round < 3 * blockIdx.x; round++) {
    value = from_the_right(values, value);
  }
  SAME(value, (threadIdx.x + 3 * blockIdx.x) % 50);
}

TEST(in_a_branch_that_blocks_take_differently, .blocks = 4, .threads = 40) {
  __shared__ int values[40];
  int value = threadIdx.x;
  if (blockIdx.x % 2 == 1) {
    value = from_the_right(values, value);
  } else if (blockIdx.x == 2) {
    value = from_the_right(values, -value);
  }
  int right = (threadIdx.x + 1) % 40;
  const int wanted[] = {(int)threadIdx.x, right, -right, right};
  SAME(value, wanted[blockIdx.x]);
}

TEST(private_values_survive, .threads = 70) {
  int array[9];
  for (int i = 0; i < 9; i++) {
    array[i] = threadIdx.x * i;
  }
  int *element = &array[threadIdx.x % 9];
  double real = double_of_bits(bits_of_double(DOUBLE(0.1)) + threadIdx.x);
  bool flag = threadIdx.x % 3 == UINT(0);
  __syncthreads();
  *element += 1;
  __syncthreads();
  SAME(array[threadIdx.x % 9], threadIdx.x * (threadIdx.x % 9) + 1);
  SAME(bits_of_double(real), bits_of_double(0.1) + threadIdx.x);
  SAME(flag, threadIdx.x % 3 == 0);
}

TEST(a_load_is_not_repeated_after_it, .threads = 64) {
  int *values = (int *)test.memory;
  int before = values[threadIdx.x ^ 33];
  __syncthreads();
  values[threadIdx.x] = 9;
  __syncthreads();
  SAME(before, 0);
  SAME(values[threadIdx.x ^ 33], 9);
}

TEST(bitonic_sort, .threads = 128) {
  __shared__ unsigned keys[128];
  unsigned t = threadIdx.x;
  keys[t] = (t * 37 + 11) % 128;
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned other = t ^ stride;
      if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
        unsigned key = keys[t];
        keys[t] = keys[other];
        keys[other] = key;
      }
      __syncthreads();
    }
  }
  SAME(keys[t], t);
}

TEST(count, .blocks = 3, .threads = 77) {
  SAME(__syncthreads_count(threadIdx.x % (blockIdx.x + 1) == 0), 76 / (blockIdx.x + 1) + 1);
  SAME(__syncthreads_count(INT(0)), 0);
  SAME(__syncthreads_count(threadIdx.x << 4), 76);
}

TEST(count_of_the_largest_block, .threads = 32, .threads_y = 32) {
  SAME(__syncthreads_count(INT(-1)), 1024);
}

TEST(and_or, .threads = 10, .threads_y = 7) {
  for (unsigned count = UINT(0); count <= 70; count++) {
    SAME(__syncthreads_and(test.thread < count ? 2 << (count % 8) : 0) != 0, count == 70);
    SAME(__syncthreads_or(test.thread >= 70 - count ? 256 : 0) != 0, count > 0);
  }
}

TEST(votes_after_a_warp_returns, .threads = 96) {
  if (threadIdx.x >= UINT(64)) {
    return;
  }
  SAME(__syncthreads_count(1), 64);
  HOLDS(__syncthreads_and(INT(1)));
  HOLDS(!__syncthreads_or(INT(0)));
}

TEST(votes_after_some_lanes_return, .threads = 96) {
  if (threadIdx.x % 3 == UINT(0)) {
    return;
  }
  SAME(__syncthreads_count(1), 64);
  HOLDS(__syncthreads_and(INT(1)));
  HOLDS(!__syncthreads_or(INT(0)));
}

TEST(votes_at_two_calls_between_barriers, .blocks = 2, .threads = 96) {
  unsigned sum = 0;
  __syncthreads();
  for (unsigned round = 0; round <= blockIdx.x; round++) {
    sum += __reduce_min_sync(__ballot_sync(ALL_LANES, 1), threadIdx.x);
    if ((threadIdx.x + round) % 2 == UINT(0)) {
      sum += __ballot_sync(ALL_LANES, own_lane() < 2);
    } else {
      sum = 2 * sum + __ballot_sync(ALL_LANES, own_lane() < 4);
    }
  }
  unsigned first = threadIdx.x / 32 * 32;
  bool is_even = threadIdx.x % 2 == 0;
  unsigned after_one = is_even ? first + 11 : 2 * first + 11;
  unsigned after_two = is_even ? 2 * (after_one + first) + 7 : after_one + first + 7;
  SAME(sum, blockIdx.x == 0 ? after_one : after_two);
  SAME(__syncthreads_count(is_even), 48);
}

TEST(a_vote_steers_a_loop_and_orders_memory, .threads = 40) {
  __shared__ int distances[40];
  int t = threadIdx.x;
  distances[t] = t == 0 ? 0 : 1000;
  __syncthreads();
  int rounds = 0;
  bool is_closer = false;
  do {
    int through_left = t > 0 ? distances[t - 1] + 1 : 0;
    is_closer = through_left < distances[t];
    __syncthreads();
    if (is_closer) {
      distances[t] = through_left;
    }
    rounds++;
  } while (__syncthreads_or(is_closer));
  SAME(distances[39 - t], 39 - t);
  SAME(rounds, 40);
}

TEST(warp_barrier_in_a_reduction, .threads = 64) {
  __shared__ int sums[64];
  int t = threadIdx.x;
  sums[t] = t;
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    if (own_lane() < step) {
      sums[t] += sums[t + step];
    }
    __syncwarp();
  }
  SAME(sums[t / 32 * 32], t < 32 ? 496 : 1520);
}

TEST(warp_barrier_in_one_warp, .threads = 96) {
  __shared__ float values[32];
  if (threadIdx.x < UINT(32)) {
    values[threadIdx.x] = expf(FLOAT(0)) * (float)threadIdx.x;
    __syncwarp();
    EXACTLY(values[31 - threadIdx.x], 31 - threadIdx.x);
  }
  SAME(atomicAdd((int *)test.memory + threadIdx.x, 1), 0);
  __syncthreads();
  SAME(((int *)test.memory)[95 - threadIdx.x], 1);
}

TEST(warp_barrier_with_masks, .threads = 44) {
  __shared__ int values[44];
  int t = threadIdx.x;
  if (t % 2 == 0) {
    values[t] = t;
    __syncwarp(0x55555555 & existing_lanes());
    SAME(values[t ^ 2], t ^ 2);
  } else {
    values[t] = -t;
    __syncwarp(0xaaaaaaaa & existing_lanes());
    SAME(values[t ^ 2], -(t ^ 2));
  }
}

// Since Volta, the lanes need not be at the same call.
TEST(warp_barrier_at_two_calls, .threads = 32) {
  int *values = (int *)test.memory;
  int t = threadIdx.x;
  if (t < INT(16)) {
    __syncwarp();
    SAME(values[t + 16], t + 16);
  } else {
    values[t] = t;
    __syncwarp();
  }
}
