// Matrices with a copy on the host, and products that are checked against plain C.
//
// The elements are small whole numbers, so sums are exact in any order, and the only rounding is
// that of a 16-bit result. Gaps between the elements hold NaNs, or all ones, and must keep them.
#ifndef TESTS_ARRAY_MATMUL_H
#define TESTS_ARRAY_MATMUL_H

#include "tests/run/harness.h"

#include <gpucc/array.h>
#include <gpucc/types.h>

typedef enum {
  BY_ROWS,
  BY_COLUMNS,
  PADDED_ROWS,    // which start at aligned addresses
  PADDED_COLUMNS, // which do not
  // BLAS cannot describe those from here on.
  SPREAD,
  REVERSED,
  REPEATED_ROW, // only for a factor
  LAYOUT_COUNT
} Layout;

typedef struct {
  gpucc_array whole, view;
  char *host; // as `whole`
  size_t bytes;
} Matrix;

typedef struct {
  int64_t m, n, k;
  gpucc_type factors, result;
  Layout a, b, c;
  double alpha, beta;
  int device;
  gpucc_stream stream;
} Case;

static inline void put_element(void *place, gpucc_type type, int64_t value) {
  if (type == GPUCC_HALF) {
    *(half *)place = __double2half((double)value);
  } else if (type == GPUCC_BFLOAT16) {
    *(nv_bfloat16 *)place = __double2bfloat16((double)value);
  } else if (type == GPUCC_FLOAT) {
    *(float *)place = (float)value;
  } else if (type == GPUCC_DOUBLE) {
    *(double *)place = (double)value;
  } else {
    memcpy(place, &value, gpucc_type_size(type));
  }
}

static inline char *host_element(const Matrix *matrix, int64_t row, int64_t column) {
  const gpucc_array *view = &matrix->view;
  return matrix->host + ((uintptr_t)view->data - (uintptr_t)matrix->whole.data) +
         (row * view->strides[0] + column * view->strides[1]) *
             (int64_t)gpucc_type_size(view->type);
}

static inline Matrix lay_out(int device, gpucc_type type, int64_t rows, int64_t columns,
                             Layout layout) {
  enum { ALIGNED = 8 };
  const struct {
    int64_t start, row_stride, column_stride;
  } LAYOUTS[] = {
      [BY_ROWS] = {0, columns, 1},
      [BY_COLUMNS] = {0, 1, rows},
      [PADDED_ROWS] = {ALIGNED, (columns / ALIGNED + 1) * ALIGNED, 1},
      [PADDED_COLUMNS] = {1, 1, rows + 3},
      [SPREAD] = {2, 3, 3 * rows + 1},
      [REVERSED] = {rows * columns, -columns, -1},
      [REPEATED_ROW] = {0, 0, 1},
  };
  int64_t size = (int64_t)gpucc_type_size(type);
  int64_t count = LAYOUTS[layout].start + rows * llabs(LAYOUTS[layout].row_stride) +
                  columns * llabs(LAYOUTS[layout].column_stride) + 1;
  Matrix matrix = {.host = malloc((size_t)(count * size)), .bytes = (size_t)(count * size)};
  EXPECT(matrix.host, "out of memory");
  memset(matrix.host, 0xff, matrix.bytes);
  OK(gpucc_array_create(&matrix.whole, device, type, GPUCC_SHAPE(count)));
  matrix.view = matrix.whole;
  matrix.view.data = (char *)matrix.whole.data + LAYOUTS[layout].start * size;
  matrix.view.rank = 2;
  matrix.view.shape[0] = rows;
  matrix.view.shape[1] = columns;
  matrix.view.strides[0] = LAYOUTS[layout].row_stride;
  matrix.view.strides[1] = LAYOUTS[layout].column_stride;
  return matrix;
}

// From -4 to 4, and unlike its neighbours'.
static inline int value_at(int64_t row, int64_t column, Layout layout, unsigned seed) {
  uint64_t bits = (uint64_t)(layout == REPEATED_ROW ? 0 : row) * 1000003 + (uint64_t)column + seed;
  bits *= 0x9e3779b97f4a7c15U;
  return (int)((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U >> 40) % 9 - 4;
}

enum { A_SEED = 11, B_SEED = 222222, C_SEED = 33333333 };

// A matrix that is not to be read keeps its NaNs.
static inline Matrix make_matrix(const Case *test, gpucc_type type, int64_t rows, int64_t columns,
                                 Layout layout, unsigned seed) {
  Matrix matrix = lay_out(test->device, type, rows, columns, layout);
  bool is_read = (seed == C_SEED ? test->beta : test->alpha) != 0;
  for (int64_t i = 0; i < rows * columns && is_read; i++) {
    put_element(host_element(&matrix, i / columns, i % columns), type,
                value_at(i / columns, i % columns, layout, seed));
  }
  OK(gpucc_copy_async(matrix.whole.data, matrix.host, matrix.bytes, test->stream));
  return matrix;
}

static inline void free_matrix(const Matrix *matrix) {
  OK(gpucc_array_free(&matrix->whole));
  free(matrix->host);
}

static inline void multiply_on_host(const Case *test, const Matrix *c) {
  int *b = malloc((size_t)(test->k * test->n + 1) * sizeof *b);
  int *sums = malloc((size_t)(test->n + 1) * sizeof *sums);
  EXPECT(b && sums, "out of memory");
  for (int64_t i = 0; i < test->k * test->n; i++) {
    b[i] = value_at(i / test->n, i % test->n, test->b, B_SEED);
  }
  for (int64_t row = 0; row < test->m; row++) {
    memset(sums, 0, (size_t)test->n * sizeof *sums);
    for (int64_t i = 0; i < test->k; i++) {
      int a = value_at(row, i, test->a, A_SEED);
      for (int64_t column = 0; column < test->n; column++) {
        sums[column] += a * b[i * test->n + column];
      }
    }
    for (int64_t column = 0; column < test->n; column++) {
      put_element(host_element(c, row, column), test->result,
                  (int64_t)test->alpha * sums[column] +
                      (int64_t)test->beta * value_at(row, column, test->c, C_SEED));
    }
  }
  free(b);
  free(sums);
}

// The sign of a zero depends on the order of the sum.
static inline bool is_same_element(const char *got, const char *wanted, gpucc_type type) {
  size_t size = gpucc_type_size(type);
  uint64_t bits[2] = {0, 0};
  memcpy(&bits[0], got, size);
  memcpy(&bits[1], wanted, size);
  return bits[0] == bits[1] ||
         (type >= GPUCC_HALF && bits[0] == (uint64_t)1 << (8 * size - 1) && bits[1] == 0);
}

static inline void compare_result(const Case *test, const Matrix *c) {
  char *got = malloc(c->bytes);
  EXPECT(got, "out of memory");
  OK(gpucc_copy_async(got, c->whole.data, c->bytes, test->stream));
  OK(gpucc_stream_sync(test->stream));
  size_t size = gpucc_type_size(test->result);
  for (size_t i = 0; i < c->bytes; i += size) {
    EXPECT(is_same_element(got + i, c->host + i, test->result),
           "%s is wrong at element %zu: %ld x %ld x %ld, %s to %s, layouts %d %d %d, scales %g %g",
           gpucc_array_last_matmul(), i / size, (long)test->m, (long)test->n, (long)test->k,
           gpucc_type_name(test->factors), gpucc_type_name(test->result), test->a, test->b, test->c,
           test->alpha, test->beta);
  }
  free(got);
}

static inline void check_product(Case test) {
  Matrix a = make_matrix(&test, test.factors, test.m, test.k, test.a, A_SEED);
  Matrix b = make_matrix(&test, test.factors, test.k, test.n, test.b, B_SEED);
  Matrix c = make_matrix(&test, test.result, test.m, test.n, test.c, C_SEED);
  OK(gpucc_array_matmul(&c.view, &a.view, &b.view, test.alpha, test.beta, test.stream));
  OK(gpucc_stream_sync(test.stream));
  multiply_on_host(&test, &c);
  compare_result(&test, &c);
  free_matrix(&a);
  free_matrix(&b);
  free_matrix(&c);
}

static inline void expect_library(const char *name) {
  EXPECT(strcmp(gpucc_array_last_matmul(), name) == 0, "the product was by '%s', not '%s'",
         gpucc_array_last_matmul(), name);
}

#endif
