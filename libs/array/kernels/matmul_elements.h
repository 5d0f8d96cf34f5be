// For kernels: how the elements of a product are read and written, as the type of its sums.
#ifndef LIBS_ARRAY_KERNELS_MATMUL_ELEMENTS_H
#define LIBS_ARRAY_KERNELS_MATMUL_ELEMENTS_H

#include "libs/array/kernels/matmul_product.h"

static inline float load_float(const char *place, int encoding) {
  switch (encoding) {
  case AS_HALF:
    return (float)*(const half *)place;
  case AS_BFLOAT16:
    return (float)*(const nv_bfloat16 *)place;
  default:
    return *(const float *)place;
  }
}

static inline void store_float(char *place, int encoding, float value) {
  switch (encoding) {
  case AS_HALF:
    *(half *)place = (half)value;
    break;
  case AS_BFLOAT16:
    *(nv_bfloat16 *)place = (nv_bfloat16)value;
    break;
  default:
    *(float *)place = value;
  }
}

static inline double load_double(const char *place, [[maybe_unused]] int encoding) {
  return *(const double *)place;
}

static inline void store_double(char *place, [[maybe_unused]] int encoding, double value) {
  *(double *)place = value;
}

static inline uint64_t load_integer(const char *place, int encoding) {
  switch (encoding) {
  case AS_8_BITS:
    return *(const uint8_t *)place;
  case AS_16_BITS:
    return *(const uint16_t *)place;
  case AS_32_BITS:
    return *(const uint32_t *)place;
  default:
    return *(const uint64_t *)place;
  }
}

static inline void store_integer(char *place, int encoding, uint64_t value) {
  switch (encoding) {
  case AS_8_BITS:
    *(uint8_t *)place = (uint8_t)value;
    break;
  case AS_16_BITS:
    *(uint16_t *)place = (uint16_t)value;
    break;
  case AS_32_BITS:
    *(uint32_t *)place = (uint32_t)value;
    break;
  default:
    *(uint64_t *)place = value;
  }
}

#define FINISH(name, Sum)                                                                          \
  static inline void finish_##name(const Product *product, char *place, Sum alpha, Sum beta,       \
                                   Sum sum) {                                                      \
    sum *= alpha;                                                                                  \
    if (beta != 0) {                                                                               \
      sum += beta * load_##name(place, product->result_encoding);                                  \
    }                                                                                              \
    store_##name(place, product->result_encoding, sum);                                            \
  }
FINISH(float, float)
FINISH(double, double)
FINISH(integer, uint64_t)

// A rectangle of the result, and the part of the depth that is summed for it.
typedef struct {
  int64_t row, column, part;
  int64_t start, depth;
} Task;

static inline Task find_task(const Product *product, int side, uint64_t number) {
  uint64_t rows = (product->left.lines + side - 1) / side;
  uint64_t columns = (product->right.lines + side - 1) / side;
  uint64_t row = number / columns;
  uint64_t part = row / rows;
  int64_t start = part * product->part_depth;
  return (Task){(row - part * rows) * side, (number - row * columns) * side, part, start,
                min(product->part_depth, product->depth - start)};
}

static inline const char *element_at(const Factor *factor, int64_t line, int64_t depth) {
  return factor->data + line * factor->line_step + depth * factor->depth_step;
}

static inline char *result_at(const Product *product, int64_t part, int64_t row, int64_t column) {
  return product->result + part * product->part_step + row * product->row_step +
         column * product->column_step;
}

#endif
