// Atomic operations, and threads that wait for each other through memory.
enum { BLOCK = 128, BLOCKS = 60, COUNT = BLOCK * BLOCKS, BINS = 16 };

#ifdef __GPUCC__

typedef struct {
  int sum, difference, least, greatest, exchanged, exchanged_sum;
  unsigned unsigned_least, unsigned_greatest, all, any, odd;
  unsigned next_ticket;
  unsigned long long wide;
  float real;
  double precise;
} Totals;

__global__ void accumulate(const int *in, Totals *totals, int *tickets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[i];
  atomicAdd(&totals->sum, value);
  atomicSub(&totals->difference, value);
  atomicMin(&totals->least, value);
  atomicMax(&totals->greatest, value);
  atomicMin(&totals->unsigned_least, value);
  atomicMax(&totals->unsigned_greatest, value);
  atomicAnd(&totals->all, value | 6);
  atomicOr(&totals->any, value & 9);
  atomicXor(&totals->odd, value);
  atomicAdd(&totals->exchanged_sum, atomicExch(&totals->exchanged, value));
  atomicAdd(&totals->real, value);
  tickets[atomicAdd(&totals->next_ticket, 1)] += 1;
}

__global__ void accumulate_wide(const int *in, Totals *totals, int *tickets) {
  int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&totals->precise, value * 0.25);
  tickets[atomicAdd(&totals->wide, 1ULL << 32) >> 32] += 1;
}

__global__ void histogram(const int *in, unsigned *bins) {
  __shared__ unsigned own[BINS];
  if (threadIdx.x < BINS) {
    own[threadIdx.x] = 0;
  }
  __syncthreads();
  atomicAdd(&own[in[blockIdx.x * blockDim.x + threadIdx.x] & (BINS - 1)], 1);
  __syncthreads();
  if (threadIdx.x < BINS) {
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
  }
}

static __noinline__ int try_lock(int *lock) {
  return atomicCAS(lock, 0, 1) == 0;
}

__global__ void locked_count(int *lock, volatile int *count) {
  while (!try_lock(lock)) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each thread waits for the next one up, so running them in order would never end.
__global__ void count_down(int *order) {
  __shared__ volatile int turn;
  __shared__ int atomic_turn;
  turn = atomic_turn = (int)blockDim.x - 1;
  __syncthreads();
  while (turn != (int)threadIdx.x) {
  }
  turn = turn - 1;
  while (atomicAdd(&atomic_turn, 0) != (int)threadIdx.x) {
  }
  order[threadIdx.x] = atomicSub(&atomic_turn, 1);
}

// A block waits for the one that started before it.
__global__ void chain(int *next_ticket, volatile int *sums) {
  int ticket = atomicAdd(next_ticket, 1);
  while (ticket > 0 && sums[ticket - 1] == 0) {
  }
  sums[ticket] = (ticket > 0 ? sums[ticket - 1] : 0) + ticket + 1;
}

// This relies on a warp running in step, as code from before __syncwarp does.
__global__ void old_style_reduction(const int *in, int *out) {
  __shared__ volatile int partial[64];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  if (t < 32) {
    for (int distance = 32; distance > 0; distance /= 2) {
      partial[t] += partial[t + distance];
    }
  }
  if (t == 0) {
    *out = partial[0];
  }
}

#else
#include "atomics.h"
#include "harness.h"

static int input[COUNT];

static Totals expected_totals(Totals totals) {
  for (int i = 0; i < COUNT; i++) {
    int value = input[i];
    unsigned bits = (unsigned)value;
    totals.sum += value;
    totals.least = value < totals.least ? value : totals.least;
    totals.greatest = value > totals.greatest ? value : totals.greatest;
    totals.unsigned_least = bits < totals.unsigned_least ? bits : totals.unsigned_least;
    totals.unsigned_greatest = bits > totals.unsigned_greatest ? bits : totals.unsigned_greatest;
    totals.all &= bits | 6;
    totals.any |= bits & 9;
    totals.odd ^= bits;
  }
  return totals;
}

static void test_operations(const int *in) {
  Totals got[] = {{.unsigned_least = ~0U, .all = ~0U}};
  Totals wanted = expected_totals(got[0]);
  static int tickets[COUNT];
  Totals *totals = UPLOAD(got);
  int *ticket_buffer = ZEROS(tickets);
  OK(accumulate_launch(blocks_of(BLOCKS, BLOCK), in, totals, ticket_buffer));
  bool has_wide = RUNS_UNLESS_ON_METAL(
      accumulate_wide_launch(blocks_of(BLOCKS, BLOCK), in, totals, ticket_buffer));
  DOWNLOAD(got, totals);
  DOWNLOAD(tickets, ticket_buffer);
  SAME(got->sum, wanted.sum);
  SAME(got->difference, -wanted.sum);
  SAME(got->least, wanted.least);
  SAME(got->greatest, wanted.greatest);
  SAME(got->unsigned_least, wanted.unsigned_least);
  SAME(got->unsigned_greatest, wanted.unsigned_greatest);
  SAME(got->all, wanted.all);
  SAME(got->any, wanted.any);
  SAME(got->odd, wanted.odd);
  SAME(got->exchanged + got->exchanged_sum, wanted.sum);
  SAME(got->real, (float)wanted.sum);
  SAME(got->precise, has_wide ? wanted.sum * 0.25 : 0);
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(tickets, i, 1 + has_wide);
  }
}

static void test_histogram(const int *in) {
  unsigned got[BINS];
  unsigned wanted[BINS] = {0};
  unsigned *bins = ZEROS(got);
  OK(histogram_launch(blocks_of(BLOCKS, BLOCK), in, bins));
  DOWNLOAD(got, bins);
  for (int i = 0; i < COUNT; i++) {
    wanted[input[i] & (BINS - 1)]++;
  }
  for (int bin = 0; bin < BINS; bin++) {
    SAME_AT(got, bin, wanted[bin]);
  }
}

static void test_waiting(const int *in) {
  int got[BLOCK];
  int *buffer = ZEROS(got);
  OK(locked_count_launch(blocks_of(4, 40), ZEROS(got), buffer));
  DOWNLOAD(got, buffer);
  SAME(got[0], 160);

  OK(count_down_launch(blocks_of(1, 70), buffer));
  DOWNLOAD(got, buffer);
  for (int t = 0; t < 70; t++) {
    SAME_AT(got, t, t);
  }

  buffer = ZEROS(got);
  OK(chain_launch(blocks_of(BLOCK, 1), ZEROS(got), buffer));
  DOWNLOAD(got, buffer);
  SAME(got[BLOCK - 1], BLOCK * (BLOCK + 1) / 2);

  OK(old_style_reduction_launch(blocks_of(1, 64), in, buffer));
  DOWNLOAD(got, buffer);
  int sum = 0;
  for (int i = 0; i < 64; i++) {
    sum += input[i];
  }
  SAME(got[0], sum);
}

int main(void) {
  fill_with_small_integers(input, COUNT);
  const int *in = UPLOAD(input);
  test_operations(in);
  test_histogram(in);
  test_waiting(in);
}
#endif
