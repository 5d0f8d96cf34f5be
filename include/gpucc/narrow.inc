/* Converts to and from the bits of 16-bit floating point, for the host and the CPU back end. */
#include <stdint.h>

enum { GPUCC_HALF_FRACTION_BITS = 10, GPUCC_BFLOAT16_FRACTION_BITS = 7 };

/* Rounds to nearest, with ties to even. */
static __inline__ uint16_t gpucc_narrow_to_16_bits(double value, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
  const uint64_t hidden_bit = (uint64_t)1 << 52;
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  if (bits << 1 > (uint64_t)0x7ff << 53) {
    return 0x7fff;
  }
  int exponent = (int)(bits >> 52 & 0x7ff) - 1023 + bias;
  int shift = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
  shift = shift < 63 ? shift : 63;
  uint64_t significand = (bits & (hidden_bit - 1)) | hidden_bit;
  significand += ((uint64_t)1 << (shift - 1)) - 1 + (significand >> shift & 1);
  /* The hidden bit, and a carry out of the fraction, add to the exponent. */
  uint64_t result =
      ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) + (significand >> shift);
  return (uint16_t)(bits >> 63 << 15 | (result < infinity ? result : infinity));
}

static __inline__ float gpucc_widen_bfloat16(uint16_t narrow) {
  uint32_t bits = (uint32_t)narrow << 16;
  float value = 0;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

static __inline__ float gpucc_widen_half(uint16_t narrow) {
  uint32_t exponent = narrow >> 10 & 31U;
  uint32_t bits = (exponent == 31 ? 255 : exponent + 127 - 15) << 23 | (narrow & 1023U) << 13;
  float value = 0;
  __builtin_memcpy(&value, &bits, sizeof value);
  value = exponent == 0 ? (float)(narrow & 1023) / (1 << 24) : value;
  return narrow >> 15 ? -value : value;
}
