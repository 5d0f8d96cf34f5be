// With a = 1 + 2^-12 and c = -(1 + 2^-11), a * a + c is 2^-24 if fused and 0 if not.
// FLAGS: -ffp-contract=off
#ifdef __GPUCC__

__global__ void multiply_add(float a, float b, float c, float *out) {
  out[0] = a * b + c;
  out[1] = fmaf(a, b, c);
}

#else
#include "no_contraction.h"
#include "harness.h"

int main(void) {
  float got[2];
  float *out = OUTPUT(got);
  OK(multiply_add_launch(blocks_of(1, 1), 1 + 0x1p-12F, 1 + 0x1p-12F, -(1 + 0x1p-11F), out));
  DOWNLOAD(got, out);
  SAME(got[0], 0);
  SAME(got[1], 0x1p-24F);
}
#endif
