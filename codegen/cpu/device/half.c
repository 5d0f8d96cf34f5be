// What LLVM's code generators call for 16-bit floating point where the processor lacks it.
#include <gpucc/narrow.inc>

float extend_half(_Float16 x) __asm__("__extendhfsf2");
float extend_half(_Float16 x) {
  return gpucc_widen_half(__builtin_bit_cast(uint16_t, x));
}

#define TRUNCATE(name, symbol, From, To, fraction_bits)                                            \
  To name(From x) __asm__(symbol);                                                                 \
  To name(From x) {                                                                                \
    return __builtin_bit_cast(To, gpucc_narrow_to_16_bits(x, fraction_bits));                      \
  }
TRUNCATE(half_of_float, "__truncsfhf2", float, _Float16, GPUCC_HALF_FRACTION_BITS)
TRUNCATE(half_of_double, "__truncdfhf2", double, _Float16, GPUCC_HALF_FRACTION_BITS)
TRUNCATE(bfloat16_of_float, "__truncsfbf2", float, __bf16, GPUCC_BFLOAT16_FRACTION_BITS)
TRUNCATE(bfloat16_of_double, "__truncdfbf2", double, __bf16, GPUCC_BFLOAT16_FRACTION_BITS)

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

#define FMA(name, T)                                                                               \
  T gpucc_cpu_fma_##name(T x, T y, T z) {                                                          \
    return name##_of_double(fma_rounded_to_odd((float)x, (float)y, (float)z));                     \
  }
FMA(half, _Float16)
FMA(bfloat16, __bf16)
