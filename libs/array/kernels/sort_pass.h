// What the host tells the kernels of one pass of a radix sort, which orders the keys by one byte.
//
// The keys are cut into spans. The first kernel counts each span's digits, a scan turns the counts
// into places, and the second kernel moves each key to its place. On a GPU, a span is a few tiles.
#ifndef LIBS_ARRAY_KERNELS_SORT_PASS_H
#define LIBS_ARRAY_KERNELS_SORT_PASS_H

#include "key_code.h"

#include <stdbool.h>

enum {
  SORT_DIGIT_BITS = 8,
  SORT_DIGITS = 1 << SORT_DIGIT_BITS,
  SORT_SPAN_TILES = 4,
  SORT_SERIAL_SPAN = 1 << 16, // the keys in a span on a CPU
};

// The threads of a block, and the keys that each holds if keys and values fit 32 bits and if not.
// The larger a tile, the longer its runs of stores. NVIDIA's GPUs take large tiles, which fit the
// 64 KiB of shared memory that they all have. Small ones fit Metal's 32 KiB, and compile faster.
enum {
  SORT_LARGE_THREADS = 384,
  SORT_LARGE_NARROW_KEYS = 26,
  SORT_LARGE_WIDE_KEYS = 18,
  SORT_SMALL_THREADS = 256,
  SORT_SMALL_NARROW_KEYS = 12,
  SORT_SMALL_WIDE_KEYS = 8,
};

typedef struct {
  const void *keys, *values; // `values` may be null
  void *sorted_keys, *sorted_values;
  uint64_t *places;       // [digit][span]; null if all keys are in one tile
  uint32_t *earlier_keys; // [tile][digit]: those in the same span
  int64_t count, spans;
  KeyCode code;
  unsigned key_bytes, value_bytes;
  unsigned shift;         // of the digit
  bool is_first, is_last; // between passes the keys are in their code
} SortPass;

#endif
