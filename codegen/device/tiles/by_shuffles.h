// Tiles without matrix units. The layout is that of Volta's mma.m8n8k4, so that this can also do
// what Volta's units lack.
//
// Bits 2 and 3 of a lane's number choose the rows and the columns of a quarter of the sum, and the
// eight lanes of a quarter have 2 rows by 4 columns of it each. Each of them also has half of one
// of the quarter's rows of A, and half of one of its columns of B. The neighbouring quarters have
// the other halves.
#ifndef CODEGEN_DEVICE_TILES_BY_SHUFFLES_H
#define CODEGEN_DEVICE_TILES_BY_SHUFFLES_H

#include "codegen/device/tiles/tiles.h"

enum { ROWS_BIT = 2, COLUMNS_BIT = 3 };

static inline unsigned place_in_quarters(unsigned role, unsigned lane, unsigned index) {
  unsigned rows = 8 * bit(lane, ROWS_BIT);
  unsigned columns = 8 * bit(lane, COLUMNS_BIT);
  unsigned line = lane % 4 + 4 * bit(lane, 4);
  if (role == __GPUCC_TILE_SUM) {
    return place_at(rows + (line & 5) + (index & 2), columns + (lane & 2) + (index & 5));
  }
  return role == __GPUCC_TILE_A ? place_at(rows + line, columns + index)
                                : place_at(rows + index, columns + line);
}

static inline void swap(uint32_t *x, uint32_t *y) {
  uint32_t first = *x;
  *x = *y;
  *y = first;
}

// Each round takes one word from each line. The loop stays a loop, because a kernel may have dozens
// of products, and each shuffle is a place where a CPU's threads stop.
static inline void multiply_by_shuffles(float *sum, const uint32_t *a, const uint32_t *b,
                                        bool is_bfloat16) {
#pragma clang fp contract(fast)
  uint32_t own_a[WORDS] = {a[0], a[1], a[2], a[3]};
  uint32_t own_b[WORDS] = {b[0], b[1], b[2], b[3]};
  Floats8 total = read_sum(sum);
  unsigned lane = own_lane();
#pragma nounroll
  for (unsigned round = 0; round < 2 * WORDS; round++) {
    unsigned half = round / WORDS;
    unsigned first_row = (lane & ~(2 | 1U << COLUMNS_BIT)) | half << COLUMNS_BIT;
    unsigned first_column = (lane & (2 | 1U << COLUMNS_BIT)) | half << ROWS_BIT;
    uint32_t rows[] = {from_lane(first_row, own_a[0]), from_lane(first_row + 2, own_a[0])};
#pragma unroll
    for (unsigned j = 0; j < 4; j++) {
      uint32_t column = from_lane(first_column + bit(j, 0) + 16 * bit(j, 1), own_b[0]);
#pragma unroll
      for (unsigned i = 0; i < 2; i++) {
        unsigned index = 4 * bit(j, 1) + 2 * i + bit(j, 0);
        total[index] += widen(rows[i], 0, is_bfloat16) * widen(column, 0, is_bfloat16);
        total[index] += widen(rows[i], 1, is_bfloat16) * widen(column, 1, is_bfloat16);
      }
    }
// Turning the words round saves an index, which would put them in memory.
#pragma unroll
    for (unsigned i = 0; i + 1 < WORDS; i++) {
      swap(&own_a[i], &own_a[i + 1]);
      swap(&own_b[i], &own_b[i + 1]);
    }
  }
  write_sum(sum, total);
}

#endif
