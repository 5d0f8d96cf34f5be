// What one thread, or one call, stores must reach the next, though LLVM reasons as if one thread
// ran one call.
enum { BLOCK = 128, BLOCKS = 8, ROUNDS = 6 };

#ifdef __GPUCC__
#include <stdatomic.h>

// Each thread writes it before it reads it, which looks like a variable of the thread's own.
static int mailbox;

__global__ void file_scope(int value, int *out) {
  mailbox = 1;
  __syncthreads();
  if (threadIdx.x == BLOCK - 1) {
    mailbox = value;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    *out = mailbox;
  }
}

static __noinline__ void set_and_wait(atomic_int *turn, int given, int awaited) {
  atomic_store_explicit(turn, given, memory_order_release);
  while (atomic_load_explicit(turn, memory_order_acquire) != awaited) {
  }
}

__shared__ int parcel;

// The callee does not name the variable, which still changes during the call.
__global__ void hand_over(int value, atomic_int *turn, int *out) {
  if (threadIdx.x == 0) {
    parcel = value;
    set_and_wait(turn, 1, 2);
    *out = parcel;
  } else if (threadIdx.x == BLOCK - 1) {
    while (atomic_load_explicit(turn, memory_order_acquire) != 1) {
    }
    parcel++;
    atomic_store_explicit(turn, 2, memory_order_release);
  }
}

__global__ void locked_count(atomic_int *lock, int *count) {
  if (threadIdx.x % 32 == 0) {
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire)) {
    }
    ++*count;
    atomic_fetch_sub_explicit(lock, 1, memory_order_release);
  }
}

static void accumulate(const int *restrict from, int *restrict to, int read, int written) {
  to[written] = to[read] + from[read];
}

// `zero` hides which elements are the same.
__global__ void ping_pong(int rounds, int zero, int *values) {
  int t = threadIdx.x;
  int *from = values;
  int *to = values + BLOCK + zero;
  from[t] = to[t] = 1;
  for (int round = 0; round < rounds; round++) {
    accumulate(from, to, t, t + zero);
    int *written = to;
    to = from;
    from = written;
  }
}

#else
#include "harness.h"
#include "ordering.h"

static int got[BLOCKS * BLOCK];

static void test_variables(void) {
  int *out = ZEROS(got);
  OK(file_scope_launch(blocks_of(1, BLOCK), 7, out));
  OK(hand_over_launch(blocks_of(1, BLOCK), 7, ZEROS(got), out + 1));
  OK(locked_count_launch(blocks_of(BLOCKS, BLOCK), ZEROS(got), out + 2));
  DOWNLOAD(got, out);
  SAME(got[0], 7);
  SAME(got[1], 8);
  SAME(got[2], BLOCKS * BLOCK / 32);
}

static void test_ping_pong(void) {
  int *values = OUTPUT(got);
  OK(ping_pong_launch(blocks_of(1, BLOCK), ROUNDS, 0, values));
  DOWNLOAD(got, values);
  int wanted[2] = {1, 1};
  for (int round = 0; round < ROUNDS; round++) {
    wanted[1 - round % 2] += wanted[round % 2];
  }
  for (int i = 0; i < 2 * BLOCK; i++) {
    SAME_AT(got, i, wanted[i / BLOCK]);
  }
}

int main(void) {
  test_variables();
  test_ping_pong();
}
#endif
