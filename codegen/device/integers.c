// The builtins on integers, for a target that has no instructions for them.
#include <gpucc/device/builtins.h>

#include <stdint.h>

unsigned __gpucc_builtin_permute_bytes(unsigned low, unsigned high, unsigned selector) {
  uint64_t bytes = (uint64_t)high << 32 | low;
  unsigned result = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; i++) {
    result |= (unsigned)(uint8_t)(bytes >> 8 * (selector >> 4 * i & 7)) << 8 * i;
  }
  return result;
}

unsigned __gpucc_builtin_dot_bytes(unsigned x, unsigned y, unsigned sum, unsigned is_signed) {
#pragma unroll
  for (unsigned shift = 0; shift < 32; shift += 8) {
    sum += (unsigned)(is_signed ? (int8_t)(x >> shift) * (int8_t)(y >> shift)
                                : (uint8_t)(x >> shift) * (uint8_t)(y >> shift));
  }
  return sum;
}
