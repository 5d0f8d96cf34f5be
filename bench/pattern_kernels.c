// Makes the inputs of the timed scans and sorts on the device.
#include "patterns.h"

// Each bit of the result depends on all of the argument's.
static uint64_t scramble(uint64_t bits) {
  for (int round = 0; round < 3; round++) {
    bits = (bits + 1) * 6364136223846793005U;
    bits ^= bits >> 29;
  }
  return bits;
}

static uint64_t make_bits(Pattern pattern, uint64_t index, unsigned bytes) {
  uint64_t random = scramble(index);
  // These add up without rounding, so that any order of additions gives the same sums.
  int step = (int)((random >> 32) % 201) - 100;
  switch (pattern) {
  case EQUAL_BITS:
    return scramble(0);
  case FEW_VALUES:
    return scramble(random >> 62);
  case SPARSE_BITS:
    return random & scramble(random) & scramble(~random);
  case INDICES:
    return index;
  case SMALL_REALS:
    return bytes == sizeof(double) ? __double_as_longlong(step) : __float_as_uint(step);
  case RANDOM_FLOATS:
    return __float_as_uint(((int)(random >> 40) - 0x1p23F + 0.5F) * 0x1p-23F);
  default:
    return random;
  }
}

__global__ void make_input(char *elements, unsigned bytes, Pattern pattern) {
  uint64_t index = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
  uint64_t bits = make_bits(pattern, index, bytes);
  for (unsigned byte = 0; byte < bytes; byte++) {
    elements[index * bytes + byte] = (char)(bits >> byte * __CHAR_BIT__);
  }
}
