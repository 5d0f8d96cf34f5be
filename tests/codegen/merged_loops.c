// RUN: gpucc --target=ptx:sm_90 --emit=asm %s -o - | FileCheck %s

// Each way round has a step of its own. With one for both, ptxas does not wait at the vote.
// CHECK-COUNT-2: add.s32 [[NUMBER:%r[0-9]+]], [[NUMBER]], 5;
__global__ void vote_after_inner_loop(unsigned *out, unsigned period) {
  unsigned number = threadIdx.x;
  do {
    do {
      number += 5;
    } while (number % period != 0);
  } while (__ballot_sync(~0U, number < 200) != 0);
  out[threadIdx.x] = number;
}
