// Tiles on CDNA 2 and later, where a wavefront is two warps with a tile each.
//
// The larger forms of MFMA spread one matrix over all 64 lanes, so the warps would have to trade
// operands and sums, and to be at the same call. The form 4x4x4 multiplies 16 small blocks, each
// within four lanes, and so keeps the warps apart.
//
// Lanes 0 to 15 of a warp have the first 8 rows of the sum, a column each, and the rest have the
// others. In each of four steps, one group of four lanes gives its block of A to the whole 16. The
// two sets of lanes go through k in different orders, each starting with the half of B that it has.
#include "codegen/device/tiles/tiles.h"

typedef uint32_t Words2 VECTOR(2);
typedef _Float16 Halves4 VECTOR(4);
typedef short Shorts4 VECTOR(4);
typedef float Floats4 VECTOR(4);

Floats4 multiply_halves(Halves4 a, Halves4 b, Floats4 sum, int broadcast, int source,
                        int pattern) __asm__("llvm.amdgcn.mfma.f32.4x4x4f16");
Floats4 multiply_bfloat16s(Shorts4 a, Shorts4 b, Floats4 sum, int broadcast, int source,
                           int pattern) __asm__("llvm.amdgcn.mfma.f32.4x4x4bf16.1k");
uint32_t swizzle(uint32_t value, int pattern) __asm__("llvm.amdgcn.ds.swizzle");

// A block of A serves 2^2 blocks. A swizzle keeps the five bits of a lane's number, and flips 16.
enum { TO_FOUR_BLOCKS = 2, OTHER_HALF = 16 << 10 | 0x1f };

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  unsigned half = bit(lane, 4);
  if (role == __GPUCC_TILE_A) {
    unsigned step = lane / 4 % 4;
    return place_at(8 * half + 4 * (index / 4) + lane % 4, 4 * (step ^ 2 * half) + index % 4);
  }
  return place_at(8 * half + index, lane % TILE_SIZE);
}

#define STEP(step)                                                                                 \
  total = is_bfloat16                                                                              \
              ? multiply_bfloat16s((Shorts4)a, (Shorts4)b[step], total, TO_FOUR_BLOCKS, step, 0)   \
              : multiply_halves((Halves4)a, (Halves4)b[step], total, TO_FOUR_BLOCKS, step, 0)

static Floats4 multiply_four_rows(Floats4 total, Words2 a, const Words2 *b, bool is_bfloat16) {
  STEP(0);
  STEP(1);
  STEP(2);
  STEP(3);
  return total;
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  meet();
  Words4 rows = *(const Words4 *)a;
  Words4 own = *(const Words4 *)b;
  Words2 column[] = {own.lo,
                     own.hi,
                     {swizzle(own.x, OTHER_HALF), swizzle(own.y, OTHER_HALF)},
                     {swizzle(own.z, OTHER_HALF), swizzle(own.w, OTHER_HALF)}};
  Floats8 total = read_sum(sum);
  total.lo = multiply_four_rows(total.lo, rows.lo, column, is_bfloat16);
  total.hi = multiply_four_rows(total.hi, rows.hi, column, is_bfloat16);
  write_sum(sum, total);
}
