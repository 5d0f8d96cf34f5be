// Tiles on RDNA 4, where a product is one WMMA.
#include "codegen/device/tiles/tiles.h"

typedef _Float16 Halves8 VECTOR(8);
typedef short Shorts8 VECTOR(8);

Floats8 multiply_halves(Halves8 a, Halves8 b,
                        Floats8 sum) __asm__("llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16");
Floats8 multiply_bfloat16s(Shorts8 a, Shorts8 b,
                           Floats8 sum) __asm__("llvm.amdgcn.wmma.f32.16x16x16.bf16.v8f32.v8i16");

// The instruction numbers k otherwise, but alike in both factors, so the products are the same.
// This way a lane's elements are one run of 16 bytes.
unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  return place_in_factor(role, lane % TILE_SIZE, 8 * bit(lane, 4) + index);
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  meet();
  Words4 row = *(const Words4 *)a;
  Words4 column = *(const Words4 *)b;
  write_sum(sum, is_bfloat16 ? multiply_bfloat16s((Shorts8)row, (Shorts8)column, read_sum(sum))
                             : multiply_halves((Halves8)row, (Halves8)column, read_sum(sum)));
}
