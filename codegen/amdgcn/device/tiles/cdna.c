// Tiles on CDNA 2 and later, where a wavefront is two warps with a tile each.
//
// The larger forms of MFMA spread one matrix over all 64 lanes, so the warps would have to trade
// operands and sums, and to be at the same call. The form 4x4x4 multiplies 16 small blocks, each
// within four lanes, and so keeps the warps apart.
//
// Lanes 0 to 15 of a warp have the first 8 rows of the sum, a column each, and the rest have the
// others. In each of four steps, one group of four lanes gives its block of A to the whole 16. The
// two sets of lanes go through k in different orders, each starting with the half of B that it has.
#include "codegen/amdgcn/device/tiles/cdna.h"

#include "codegen/device/tiles/tiles.h"

Floats8 multiply_anywhere(Floats8 sum, Words4 a, Words4 b,
                          unsigned is_bfloat16) __asm__(MULTIPLY_ANYWHERE_SYMBOL)
    __attribute__((const));

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  unsigned half = bit(lane, 4);
  if (role == __GPUCC_TILE_A) {
    unsigned step = lane / 4 % 4;
    return place_at(8 * half + 4 * (index / 4) + lane % 4, 4 * (step ^ 2 * half) + index % 4);
  }
  return place_at(8 * half + index, lane % TILE_SIZE);
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  meet();
  write_sum(sum,
            multiply_anywhere(read_sum(sum), *(const Words4 *)a, *(const Words4 *)b, is_bfloat16));
}
