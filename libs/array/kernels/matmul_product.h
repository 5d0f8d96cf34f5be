// A matrix product as gpucc's own kernels take it, and the shapes of their blocks.
#ifndef LIBS_ARRAY_KERNELS_MATMUL_PRODUCT_H
#define LIBS_ARRAY_KERNELS_MATMUL_PRODUCT_H

#include <stdint.h>

enum {
  PRODUCT_THREADS = 256,
  PRODUCT_TILE = 128,        // the side of the square of results that a block computes
  PRODUCT_INTEGER_TILE = 64, // less, to fit Metal's shared memory
  PRODUCT_MAX_LANES = 32,    // of those that share a result in a thin product
  PRODUCT_CHUNK_BYTES = 16,  // what a thread copies at once for the matrix units
  PRODUCT_PART_UNIT = 32,    // parts of the depth start at its multiples, to stay aligned
};

// An integer's sign makes no difference to a product that wraps.
enum { AS_HALF, AS_BFLOAT16, AS_FLOAT, AS_DOUBLE, AS_8_BITS, AS_16_BITS, AS_32_BITS, AS_64_BITS };

// A line is a row of the left factor, or a column of the right one. All steps are in bytes.
typedef struct {
  const char *data;
  int64_t lines;
  int64_t line_step, depth_step;
} Factor;

// To keep a device busy with few results, the depth can be cut into parts. Each then has a result
// of its own, and another kernel adds those up.
typedef struct {
  Factor left, right;
  int64_t depth, part_depth, parts;
  char *result;
  int64_t row_step, column_step, part_step;
  int factor_encoding, result_encoding;
} Product;

#endif
