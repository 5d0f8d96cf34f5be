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
