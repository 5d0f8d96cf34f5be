// With x = 1 + 2^-12, x * x - (1 + 2^-11) is 2^-24 if it is fused, and 0 if not.
// FLAGS: -ffp-contract=off
// NVCC: --fmad=false
#include "test.h"

TEST(operators_are_not_fused) {
  float x = FLOAT(1 + 0x1p-12F);
  EXACTLY(x * x + FLOAT(-1 - 0x1p-11F), 0.0);
}

TEST(operators_are_not_fused_with_doubles) {
  double y = DOUBLE(1 + 0x1p-27);
  EXACTLY(y * y - DOUBLE(1 + 0x1p-26), 0.0);
}

TEST(fma_is_still_fused) {
  float x = FLOAT(1 + 0x1p-12F);
  EXACTLY(fmaf(x, x, -1 - 0x1p-11F), 0x1p-24);
}

TEST(fma_is_still_fused_with_doubles) {
  double y = DOUBLE(1 + 0x1p-27);
  EXACTLY(fma(y, y, -1 - 0x1p-26), 0x1p-54);
}
