// Where the CPU brings a warp's lanes back together. CUDA promises less than this, so on a GPU the
// test asks only that each lane is in its own mask, and that the kernels end.
enum { LANES = 32, ROUNDS = 4 };

#ifdef __GPUCC__

__global__ void branches(unsigned *out) {
  int t = threadIdx.x;
  // NOLINTNEXTLINE(bugprone-branch-clone): the same call has another result in each.
  if (t % 2) {
    out[t] = __activemask();
  } else if (t < 8) {
    out[t] = __activemask();
  } else {
    out[t] = 1U << t;
  }
  out[LANES + t] = __activemask();
}

// Lanes that skip the end of a round wait for the others before the next.
__global__ void rounds(unsigned *out) {
  int t = threadIdx.x;
  int round = 0;
  while (round < t % ROUNDS + 1) {
    out[round++ * LANES + t] = __activemask();
    if (t < 16) {
      continue;
    }
    out[ROUNDS * LANES + t] = __activemask();
  }
  out[(ROUNDS + 1) * LANES + t] = __activemask();
}

// The lanes finish thousands of turns apart.
__global__ void after_contention(unsigned *out) {
  __shared__ unsigned sum;
  sum = 0;
  __syncthreads();
  for (int i = 0; i < 200; i++) {
    for (unsigned seen = 0, old = 1; seen != old;) {
      old = seen;
      seen = atomicCAS(&sum, old, old + 1);
    }
  }
  out[threadIdx.x] = __activemask();
}

// The others spin until the lane that waits for them has gone on.
__global__ void under_lock(unsigned *out) {
  while (atomicCAS(&out[LANES], 0, 1) != 0) {
  }
  out[threadIdx.x] = __activemask();
  atomicExch(&out[LANES], 0);
}

#else
#include "convergence.h"
#include "harness.h"

static unsigned got[(ROUNDS + 2) * LANES];

static void run(gpucc_status (*launch)(gpucc_config, unsigned *)) {
  unsigned *out = ZEROS(got);
  OK(launch(blocks_of(1, LANES), out));
  DOWNLOAD(got, out);
}

static void expect_mask(int row, int lane, unsigned wanted) {
  unsigned mask = got[row * LANES + lane];
  EXPECT(is_on_cpu() ? mask == wanted : mask >> lane & 1, "row %d, lane %d: %#x, not %#x", row,
         lane, mask, wanted);
}

int main(void) {
  run(branches_launch);
  for (int t = 0; t < LANES; t++) {
    unsigned of_even = t < 8 ? 0x55 : 1U << t;
    expect_mask(0, t, t % 2 ? 0xaaaaaaaa : of_even);
    expect_mask(1, t, ~0U);
  }
  run(rounds_launch);
  const unsigned still_looping[ROUNDS] = {0xffffffff, 0xeeeeeeee, 0xcccccccc, 0x88888888};
  for (int t = 0; t < LANES; t++) {
    for (int round = 0; round <= t % ROUNDS; round++) {
      expect_mask(round, t, still_looping[round]);
    }
    expect_mask(ROUNDS + 1, t, ~0U);
  }
  run(after_contention_launch);
  for (int t = 0; t < LANES; t++) {
    expect_mask(0, t, ~0U);
  }
  run(under_lock_launch);
  for (int t = 0; t < LANES; t++) {
    expect_mask(0, t, 1U << t);
  }
}
#endif
