// Tiles on the CPU. multiply.c has the product.
#include "codegen/cpu/device/tiles/cpu.h"

#include "codegen/cpu/device/thread.h"

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  return first_place(role, lane) + index;
}

// The copies are for --check, which sees no accesses beyond this function.
void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  uint32_t factors[2][WORDS];
  __builtin_memcpy(factors[0], a, sizeof *factors);
  __builtin_memcpy(factors[1], b, sizeof *factors);
  __builtin_memmove(sum, sum, ELEMENTS * sizeof *sum);
  gpucc_cpu_multiply(sum, factors, is_bfloat16);
}
