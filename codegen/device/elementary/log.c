// logf without libclc's tables, which are slow on a GPU and keep a CPU's loop from being
// vectorised.
#include "codegen/device/real.h"

#include "codegen/device/coefficients/elementary.h"

#if IS_FLOAT
// x = 2^exponent * (1 + rest), with 1 + rest from 2/3 to 4/3.
float __gpucc_builtin_logf(float x) {
#pragma clang fp contract(on)
  const float log_of_2 = 0x1.62e43p-1F;
  bool is_subnormal = x < power_of_two(MIN_EXPONENT);
  Bits bits = bits_of(is_subnormal ? x * power_of_two(PRECISION) : x);
  int exponent = (int)(bits - bits_of(2 / 3.0F)) >> FRACTION_BITS;
  float rest = from_bits(bits - ((Bits)exponent << FRACTION_BITS)) - 1;
  float of_rest = POLYNOMIAL(rest, LOG) * rest * rest + rest;
  float result = (float)(exponent - (is_subnormal ? PRECISION : 0)) * log_of_2 + of_rest;

  float at_edge = x == 0 ? -INFINITY : NAN;
  result = x < INFINITY ? result : x;
  return x > 0 ? result : at_edge;
}
#endif
