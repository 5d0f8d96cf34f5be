// Tiles on Apple's GPUs, as four of Metal's matrices of 8 by 8. Apple does not document which two
// elements of one a lane has, but its own library MLX relies on the layout here.
#include "codegen/air/device/tiles/metal.h"

#include "codegen/device/tiles/tiles.h"

enum { BLOCK_SIZE = 8, BLOCKS = TILE_SIZE / BLOCK_SIZE };

#define MULTIPLY(type) __asm__(MULTIPLY_BLOCKS_PREFIX type) __attribute__((const))
uint64_t multiply_halves(uint32_t a, uint32_t b, uint64_t sum) MULTIPLY("half");
uint64_t multiply_floats(uint64_t a, uint64_t b, uint64_t sum) MULTIPLY("float");

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  (void)role;
  unsigned block = index / 2;
  unsigned row = 4 * bit(lane, 4) + lane / 2 % 4;
  unsigned column = 4 * bit(lane, 3) + 2 * bit(lane, 0) + bit(index, 0);
  return place_at(BLOCK_SIZE * (block / BLOCKS) + row, BLOCK_SIZE * (block % BLOCKS) + column);
}

static uint64_t pair_of(float first, float second) {
  return __builtin_bit_cast(uint32_t, first) | (uint64_t)__builtin_bit_cast(uint32_t, second) << 32;
}

// Apple's compiler is reported to fail on a matrix of bfloat16 that is built from its elements.
static uint64_t widen_bfloat16s(uint32_t word) {
  return pair_of(widen(word, 0, true), widen(word, 1, true));
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  meet();
  const uint32_t (*a_blocks)[BLOCKS] = a;
  const uint32_t (*b_blocks)[BLOCKS] = b;
#pragma unroll
  for (unsigned block = 0; block < WORDS; block++, sum += 2) {
    uint64_t total = pair_of(sum[0], sum[1]);
#pragma unroll
    for (unsigned k = 0; k < BLOCKS; k++) {
      uint32_t left = a_blocks[block / BLOCKS][k];
      uint32_t right = b_blocks[k][block % BLOCKS];
      total = is_bfloat16 ? multiply_floats(widen_bfloat16s(left), widen_bfloat16s(right), total)
                          : multiply_halves(left, right, total);
    }
    sum[0] = __builtin_bit_cast(float, (uint32_t)total);
    sum[1] = __builtin_bit_cast(float, (uint32_t)(total >> 32));
  }
}
