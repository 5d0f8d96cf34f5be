// A fused map and a fused reduction, for main.c to run on arrays.
#include <gpucc/array_kernels.h>

GPUCC_MAP(standard_score, float, (float, x), (float, mean), (float, variance)) {
  return (x - mean) * rsqrtf(variance);
}

GPUCC_REDUCE(squared_distance, float, 0, GPUCC_PLUS, (float, x), (float, y)) {
  return (x - y) * (x - y);
}
