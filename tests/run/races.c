// Kernels in which a race decides which threads see a flag. Each must still go its own way.
enum { BLOCK = 128, BLOCKS = 8, ROUNDS = 6, RESULT = 1000 };

#ifdef __GPUCC__

__global__ void stop_when_found(int *found, int *out) {
  int *own = &out[blockIdx.x * BLOCK + threadIdx.x];
  *own = RESULT;
  if (*found) {
    return;
  }
  *own = 0;
  if (threadIdx.x == 3) {
    *found = 1;
  }
  __syncthreads();
  *own = RESULT;
}

__global__ void loop_until_done(int last, int *out) {
  __shared__ int done;
  done = 0;
  __syncthreads();
  for (int round = 0; !done; round++) {
    if (round == last && threadIdx.x == 3) {
      done = 1;
    }
    __syncthreads();
  }
  out[blockIdx.x * BLOCK + threadIdx.x] = RESULT;
}

#else
#include "races.h"
#include "harness.h"

static int got[BLOCKS * BLOCK];

static void expect_all_finished(const int *out) {
  DOWNLOAD(got, out);
  for (size_t i = 0; i < LENGTH(got); i++) {
    SAME_AT(got, i, RESULT);
  }
}

int main(void) {
  int *out = OUTPUT(got);
  OK(stop_when_found_launch(blocks_of(BLOCKS, BLOCK), ZEROS(got), out));
  expect_all_finished(out);
  out = OUTPUT(got);
  OK(loop_until_done_launch(blocks_of(BLOCKS, BLOCK), ROUNDS, out));
  expect_all_finished(out);
}
#endif
