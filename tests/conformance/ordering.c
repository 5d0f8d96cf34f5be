// Fences, and threads that wait for each other through memory.
#include "test.h"

// The last block to finish reads what all the others wrote.
#define CHECK_LAST_BLOCK(fence)                                                                    \
  do {                                                                                             \
    unsigned *finished = (unsigned *)test.memory;                                                  \
    volatile unsigned *parts = finished + 1;                                                       \
    parts[blockIdx.x] = blockIdx.x + 1;                                                            \
    fence();                                                                                       \
    if (atomicInc(finished, gridDim.x) == gridDim.x - 1) {                                         \
      fence();                                                                                     \
      for (unsigned block = 0; block < gridDim.x; block++) {                                       \
        SAME(parts[block], block + 1);                                                             \
      }                                                                                            \
    }                                                                                              \
  } while (0)

TEST(device_fence, .blocks = 300) {
  CHECK_LAST_BLOCK(__threadfence);
}

TEST(system_fence, .blocks = 300) {
  CHECK_LAST_BLOCK(__threadfence_system);
}

// The reader comes first in the block, so running the threads in order would never end.
TEST(block_fence, .threads = 64) {
  volatile int *is_ready = (volatile int *)test.memory;
  int *message = (int *)test.memory + 1;
  if (threadIdx.x == 0) {
    while (!*is_ready) {
    }
    __threadfence_block();
    SAME(*message, 77);
  } else if (threadIdx.x == 63) {
    *message = 77;
    __threadfence_block();
    *is_ready = 1;
  }
}

TEST(fences_wait_for_no_one, .threads = 40) {
  unsigned *own = (unsigned *)test.memory + threadIdx.x;
  for (unsigned i = 0; i < threadIdx.x % 5; i++) {
    *own += 1;
    if (threadIdx.x % 2) {
      __threadfence_block();
    } else {
      __threadfence();
    }
  }
  SAME(*own, threadIdx.x % 5);
}

TEST(lock_taken_by_every_lane, .blocks = 3, .threads = 40, .launches = 2) {
  int *lock = (int *)test.memory;
  volatile int *count = lock + 1;
  if (test.launch == 1) {
    SAME(*count, 120);
    return;
  }
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each lane adds 1 to a count while it holds a lock, which starts as 0.
#define CHECK_LOCK(take, give_back)                                                                \
  unsigned *lock = (unsigned *)test.memory;                                                        \
  volatile unsigned *count = lock + 1;                                                             \
  take;                                                                                            \
  __threadfence();                                                                                 \
  *count = *count + 1;                                                                             \
  __threadfence();                                                                                 \
  give_back;                                                                                       \
  __syncthreads();                                                                                 \
  SAME(*count, blockDim.x)

static __device__ void take_lowest_bit(unsigned *word) {
  for (unsigned found = 0, unlocked = 1; found != unlocked;) {
    unlocked = found & ~1U;
    found = atomicCAS(word, unlocked, unlocked | 1);
  }
}

TEST(lock_in_one_bit, .threads = 40) {
  CHECK_LOCK(take_lowest_bit(lock), atomicAnd(lock, ~1U));
}

TEST(lock_taken_by_adding, .threads = 40) {
  CHECK_LOCK(while (atomicAdd(lock, 1) != 0){}, atomicExch(lock, 0));
}

// Within one warp, this would hang on NVIDIA's GPUs.
TEST(plain_flag_behind_a_fence, .threads = 64) {
  unsigned *flag = (unsigned *)test.memory;
  if (threadIdx.x < 32) {
    while (*flag == 0) {
      __threadfence();
    }
    SAME(*flag, 5);
  } else if (threadIdx.x == 63) {
    atomicExch(flag, 5);
  }
}

TEST(lanes_take_turns_backwards, .threads = 40) {
  __shared__ unsigned turn;
  unsigned *order = (unsigned *)test.memory;
  if (threadIdx.x == 0) {
    turn = 39;
  }
  __syncthreads();
  while (atomicAdd(&turn, 0) != threadIdx.x) {
  }
  SAME(atomicAdd(order, 1), 39 - threadIdx.x);
  __threadfence_block();
  atomicSub(&turn, 1);
}

// A block waits only for one that has already started, so any number may run at once.
TEST(chained_scan_over_blocks, .blocks = 100) {
  unsigned *next_ticket = (unsigned *)test.memory;
  volatile unsigned *sums = next_ticket + 1;
  unsigned ticket = atomicAdd(next_ticket, 1);
  unsigned before = 0;
  while (ticket > 0 && before == 0) {
    before = sums[ticket - 1];
  }
  sums[ticket] = before + ticket + 1;
  SAME(before, ticket * (ticket + 1) / 2);
}
