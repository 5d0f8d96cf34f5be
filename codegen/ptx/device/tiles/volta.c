// Tiles on NVIDIA's GPUs before sm_80, whose units take only half.
#include "codegen/device/tiles/by_shuffles.h"

static Words8 whole_line(const uint32_t *words, unsigned half_bit) {
  Words4 own = {words[0], words[1], words[2], words[3]};
  Words4 other;
#pragma unroll
  for (unsigned i = 0; i < WORDS; i++) {
    other[i] = __gpucc_builtin_shuffle_xor(ALL_LANES, own[i], 1U << half_bit, WARP_SIZE);
  }
  return join_halves(own, other, bit(own_lane(), half_bit));
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  if (is_bfloat16) {
    multiply_by_shuffles(sum, a, b, true);
    return;
  }
  Words8 row = whole_line(a, COLUMNS_BIT);
  Words8 column = whole_line(b, ROWS_BIT);
#pragma unroll
  for (unsigned i = 0; i < 2 * WORDS; i += 2) {
    __asm__("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, "
            "{%8, %9}, {%10, %11}, {%0, %1, %2, %3, %4, %5, %6, %7};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3]), "+f"(sum[4]), "+f"(sum[5]),
              "+f"(sum[6]), "+f"(sum[7])
            : "r"(row[i]), "r"(row[i + 1]), "r"(column[i]), "r"(column[i + 1]));
  }
}
