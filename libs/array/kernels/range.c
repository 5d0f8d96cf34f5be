// Evenly spaced values. Each is computed from its index, so errors do not add up.
// FLAGS: -fno-specialize
#include "output.h"

#define SET_LANES(Type, formula)                                                                   \
  EACH_LANE(Type, lane) {                                                                          \
    uint64_t index = own_pack() * (GPUCC_PACK_BYTES / sizeof(Type)) + lane;                        \
    GPUCC_SET_LANE(Type, &pack, lane, formula);                                                    \
  }

__global__ void array_range_integer(Output output, uint64_t start, uint64_t step) {
  gpucc_pack pack = {{0}};
  switch (output.element_bytes) {
  case sizeof(uint8_t):
    SET_LANES(uint8_t, start + index * step)
    break;
  case sizeof(uint16_t):
    SET_LANES(uint16_t, start + index * step)
    break;
  case sizeof(uint32_t):
    SET_LANES(uint32_t, start + index * step)
    break;
  default:
    SET_LANES(uint64_t, start + index * step)
  }
  store_own_pack(&output, &pack);
}

__global__ void array_range_float(Output output, uint64_t start_bits, uint64_t step_bits) {
  float start = GPUCC_FROM_BITS(float, start_bits);
  float step = GPUCC_FROM_BITS(float, step_bits);
  gpucc_pack pack = {{0}};
  switch (output.type) {
  case GPUCC_HALF:
    SET_LANES(half, fma((float)index, step, start))
    break;
  case GPUCC_BFLOAT16:
    SET_LANES(nv_bfloat16, fma((float)index, step, start))
    break;
  default:
    SET_LANES(float, fma((float)index, step, start))
  }
  store_own_pack(&output, &pack);
}

__global__ void array_range_double(Output output, uint64_t start_bits, uint64_t step_bits) {
  double start = GPUCC_FROM_BITS(double, start_bits);
  double step = GPUCC_FROM_BITS(double, step_bits);
  gpucc_pack pack = {{0}};
  SET_LANES(double, fma((double)index, step, start))
  store_own_pack(&output, &pack);
}
