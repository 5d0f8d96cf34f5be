// A kernel runs although the optimiser has dropped the only printf of its file.
#ifdef __GPUCC__

__global__ void add_up(unsigned *out) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 4; i++) {
    sum += i;
  }
  if (sum != 6) {
    printf("the sum is %u\n", sum);
  }
  *out = sum;
}

#else
#include "dropped_print.h"
#include "harness.h"

int main(void) {
  unsigned got[1];
  unsigned *out = OUTPUT(got);
  OK(add_up_launch(blocks_of(1, 1), out));
  DOWNLOAD(got, out);
  SAME(got[0], 6);
  OK(gpucc_free(out));
}
#endif
