// What LLVM's code generators call for 16-bit floating point where the processor lacks it.
#include <gpucc/narrow.inc>

// A 16-bit float travels in the low bits of the register that a float would. If these functions had
// the real types, LLVM would call them in order to implement them.
static float in_register(uint16_t bits) {
  return __builtin_bit_cast(float, (uint32_t)bits);
}

#define HELPER(name, parameter)                                                                    \
  float helper_##name(parameter) __asm__("__" #name);                                              \
  float helper_##name(parameter)

HELPER(extendhfsf2, float x) {
  return gpucc_widen_half((uint16_t)__builtin_bit_cast(uint32_t, x));
}

HELPER(truncsfhf2, float x) {
  return in_register(gpucc_narrow_to_16_bits(x, GPUCC_HALF_FRACTION_BITS));
}

HELPER(truncdfhf2, double x) {
  return in_register(gpucc_narrow_to_16_bits(x, GPUCC_HALF_FRACTION_BITS));
}

// LLVM also moves a bfloat16 by way of a float, and that must keep a NaN's bits.
HELPER(truncsfbf2, float x) {
  uint32_t bits = __builtin_bit_cast(uint32_t, x);
  return in_register((uint16_t)bits == 0
                         ? (uint16_t)(bits >> 16)
                         : gpucc_narrow_to_16_bits(x, GPUCC_BFLOAT16_FRACTION_BITS));
}

HELPER(truncdfbf2, double x) {
  return in_register(gpucc_narrow_to_16_bits(x, GPUCC_BFLOAT16_FRACTION_BITS));
}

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
