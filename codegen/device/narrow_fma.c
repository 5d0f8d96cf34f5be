// Fused multiply-add on 16-bit floats, for a target that has no instruction for it.
#include <gpucc/narrow.inc>

// The product is exact in a double. If the sum is not, its last bit is made to say so, which keeps
// the second rounding from seeing a tie.
static double fma_rounded_to_odd(double x, double y, double z) {
#pragma clang fp contract(off)
  double product = x * y;
  double sum = product + z;
  double part = sum - product;
  double error = (product - (sum - part)) + (z - part);
  int64_t bits = __builtin_bit_cast(int64_t, sum);
  if (error < 0 || error > 0) {
    bits = (bits - ((error < 0) != (sum < 0))) | 1;
  }
  return __builtin_bit_cast(double, bits);
}

#define FMA(name, T, fraction_bits)                                                                \
  T gpucc_fma_##name(T x, T y, T z) {                                                              \
    double sum = fma_rounded_to_odd((float)x, (float)y, (float)z);                                 \
    return __builtin_bit_cast(T, gpucc_narrow_to_16_bits(sum, fraction_bits));                     \
  }
FMA(half, _Float16, GPUCC_HALF_FRACTION_BITS)
FMA(bfloat16, __bf16, GPUCC_BFLOAT16_FRACTION_BITS)
