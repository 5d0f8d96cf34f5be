// Products of tiles in the layout that cdna.c describes.
#include "codegen/amdgcn/device/tiles/cdna.h"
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
uint64_t lanes_where(bool condition) __asm__("llvm.amdgcn.ballot.i64");

// A block of A serves 2^2 blocks. A swizzle keeps the five bits of a lane's number, and flips 16.
enum { TO_FOUR_BLOCKS = 2, OTHER_HALF = 16 << 10 | 0x1f };

enum { STEPS = 4, WAVEFRONT_SIZE = 64 };

// A lane's column of B, in the order of its steps.
static void gather_column(Words2 *column, Words4 own) {
  column[0] = own.lo;
  column[1] = own.hi;
  column[2] = (Words2){swizzle(own.x, OTHER_HALF), swizzle(own.y, OTHER_HALF)};
  column[3] = (Words2){swizzle(own.z, OTHER_HALF), swizzle(own.w, OTHER_HALF)};
}

// ---- With both warps ----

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

Floats8 multiply_together(Floats8 sum, Words4 a, Words4 b,
                          unsigned is_bfloat16) __asm__(MULTIPLY_TOGETHER_SYMBOL);
Floats8 multiply_together(Floats8 sum, Words4 a, Words4 b, unsigned is_bfloat16) {
  Words2 column[STEPS];
  gather_column(column, b);
  sum.lo = multiply_four_rows(sum.lo, a.lo, column, is_bfloat16);
  sum.hi = multiply_four_rows(sum.hi, a.hi, column, is_bfloat16);
  return sum;
}

// ---- With one ----

static Floats8 multiply_alone(Floats8 sum, Words4 a, Words4 b, bool is_bfloat16) {
#pragma clang fp contract(fast)
  Words2 column[STEPS];
  gather_column(column, b);
#pragma nounroll
  for (unsigned step = 0; step < STEPS; step++) {
    unsigned first_lane = (own_lane() & TILE_SIZE) + 4 * step;
#pragma unroll
    for (unsigned i = 0; i < 2 * ELEMENTS; i++) {
      unsigned row = i / 2;
      uint32_t pair = from_lane(first_lane + row % 4, a[row / 4 * 2 + i % 2]);
      sum[row] += widen(pair, 0, is_bfloat16) * widen(column[0][i % 2], 0, is_bfloat16);
      sum[row] += widen(pair, 1, is_bfloat16) * widen(column[0][i % 2], 1, is_bfloat16);
    }
    column[0] = column[1];
    column[1] = column[2];
    column[2] = column[3];
  }
  return sum;
}

// Whether all lanes that the wavefront has are here. The second ballot tells LLVM that they agree.
static bool is_wavefront_whole(void) {
  unsigned threads = __gpucc_builtin_block_size_x() * __gpucc_builtin_block_size_y() *
                     __gpucc_builtin_block_size_z();
  unsigned left = threads - own_thread() / WAVEFRONT_SIZE * WAVEFRONT_SIZE;
  unsigned present = (unsigned)__builtin_popcountl(lanes_where(true));
  return lanes_where(present == WAVEFRONT_SIZE || present == left) != 0;
}

// MFMA writes all 64 lanes, whichever are active, and the registers of an absent warp may hold
// anything of its own. LLVM's whole-wavefront mode would set some aside, but it fails when there
// are few left. tiles.c has the reason for the empty statement.
Floats8 multiply_anywhere(Floats8 sum, Words4 a, Words4 b,
                          unsigned is_bfloat16) __asm__(MULTIPLY_ANYWHERE_SYMBOL);
Floats8 multiply_anywhere(Floats8 sum, Words4 a, Words4 b, unsigned is_bfloat16) {
  if (!is_wavefront_whole()) {
    return multiply_alone(sum, a, b, is_bfloat16);
  }
  __asm__ volatile("");
  return multiply_together(sum, a, b, is_bfloat16);
}
