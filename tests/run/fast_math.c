// -ffast-math gives results that are close, and keeps infinities.
// FLAGS: -ffast-math
#include <math.h>

enum { COUNT = 256 };

static float mixture(float x) {
  float largest = fmaxf(-INFINITY, x);
  return expf(-largest) + sinf(x) / (x + 2) + sqrtf(x) * logf(x + 1) + powf(x + 1, 1.5F) + tanhf(x);
}

#ifdef __GPUCC__

__global__ void approximate(float zero, float *out) {
  out[threadIdx.x] = mixture((float)threadIdx.x / 64);
  out[COUNT] = (float)(isinf(1 / zero) && isinf(1 / sqrtf(zero)) && 1 / sqrtf(1 / zero) == 0);
}

#else
#include "fast_math.h"
#include "harness.h"

int main(void) {
  float got[COUNT + 1];
  float *out = OUTPUT(got);
  OK(approximate_launch(blocks_of(1, COUNT), 0, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < COUNT; i++) {
    float wanted = mixture((float)i / 64);
    EXPECT(fabsf(got[i] - wanted) < 1e-4F * wanted, "at %d: %g, not %g", i, got[i], wanted);
  }
  SAME(got[COUNT], 1);
}
#endif
