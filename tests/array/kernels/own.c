// Maps and reductions as a program would define them.
// FLAGS: -Wall -Wextra
#include <gpucc/array_kernels.h>

GPUCC_MAP(axpy, float, (const float, a), (float, x), (float, y)) {
  return a * x + y;
}

// On a CPU this would fault, if a lane that is not used held a zero.
GPUCC_MAP(mixed, int64_t, (int8_t, a), (uint16_t, b), (half, c), (int, d), (float, e),
          (int64_t, f)) {
  return a + 2 * b + 3 * (int)c + 1000 / d + 5 * (int)e + 6 * f;
}

GPUCC_REDUCE(dot, float, 0, GPUCC_PLUS, (float, x), (float, y)) {
  return x * y;
}

GPUCC_REDUCE(first_above, int64_t, INT64_MAX, min, (const int8_t, x), (int, limit)) {
  return x > limit ? index : INT64_MAX;
}

typedef struct {
  int low, high;
} Extent;

static Extent join(Extent first, Extent second) {
  return (Extent){min(first.low, second.low), max(first.high, second.high)};
}

static short width(Extent extent) {
  return (short)(extent.high - extent.low);
}

GPUCC_REDUCE_WITH_STATE(spread, short, Extent, ((Extent){INT32_MAX, INT32_MIN}), join, width,
                        (float, x)) {
  return (Extent){(int)x, (int)x};
}
