// Matrix products of each type, shape and layout, by gpucc's kernels and by a vendor's library.
#include "tests/array/matmul.h"

#include <math.h>
#include <pthread.h>

static const gpucc_type TYPES[][2] = {
    {GPUCC_FLOAT, GPUCC_FLOAT},       {GPUCC_HALF, GPUCC_HALF},      {GPUCC_HALF, GPUCC_FLOAT},
    {GPUCC_BFLOAT16, GPUCC_BFLOAT16}, {GPUCC_BFLOAT16, GPUCC_FLOAT}, {GPUCC_DOUBLE, GPUCC_DOUBLE},
    {GPUCC_INT8, GPUCC_INT8},         {GPUCC_UINT16, GPUCC_UINT16},  {GPUCC_INT32, GPUCC_INT32},
    {GPUCC_INT64, GPUCC_INT64},
};

// Empty, thin, of one tile and of several, and deep enough to be cut into parts.
static const int64_t SHAPES[][3] = {
    {0, 3, 2},    {3, 0, 2},     {3, 2, 0},     {40, 30, 0},    {1, 1, 1},   {1, 1, 40000},
    {1, 300, 77}, {300, 1, 77},  {4, 70, 600},  {70, 3, 9},     {16, 16, 5}, {33, 17, 1},
    {9, 40, 777}, {130, 67, 43}, {64, 256, 64}, {17, 129, 100},
};

static const double SCALES[][2] = {{1, 0}, {2, -3}, {-1, 1}, {3, 0}, {0, 2}, {0, 0}, {1, 1}};

static Case vary(Case test) {
  const double *scales = SCALES[random_bits() % LENGTH(SCALES)];
  test.a = random_bits() % LAYOUT_COUNT;
  test.b = random_bits() % LAYOUT_COUNT;
  test.c = random_bits() % REPEATED_ROW;
  test.alpha = scales[0];
  test.beta = scales[1];
  return test;
}

static void test_types_and_shapes(void) {
  for (size_t type = 0; type < LENGTH(TYPES); type++) {
    for (size_t i = 0; i < LENGTH(SHAPES) && !(TYPES[type][0] == GPUCC_DOUBLE && is_on_metal());
         i++) {
      Case test = {SHAPES[i][0],   SHAPES[i][1],   SHAPES[i][2],
                   TYPES[type][0], TYPES[type][1], .alpha = 1};
      check_product(test);
      check_product(vary(test));
    }
  }
}

static void test_layouts(gpucc_type type, int64_t m, int64_t n, int64_t k) {
  for (Layout a = 0; a < LAYOUT_COUNT; a++) {
    for (Layout b = 0; b < LAYOUT_COUNT; b++) {
      check_product((Case){m, n, k, type, type, a, b, (a + b) % REPEATED_ROW, 2, .beta = b % 2});
    }
  }
}

// Enough tiles to fill a GPU.
static void test_many_tiles(void) {
  for (size_t type = 0; type < LENGTH(TYPES); type++) {
    check_product(
        (Case){2200, 2056, 72, TYPES[type][0], TYPES[type][1], type % 2, type / 2 % 2, .alpha = 1});
  }
}

// Each product needs all of float's bits: TF32 and 16-bit sums would lose the last.
static void test_precision(gpucc_type factors, gpucc_type result, int64_t large, int64_t depth) {
  enum { SIDE = 128 };
  Matrix a = lay_out(0, factors, SIDE, depth, REPEATED_ROW);
  Matrix b = lay_out(0, factors, depth, SIDE, BY_ROWS);
  Matrix c = lay_out(0, result, SIDE, SIDE, BY_ROWS);
  for (int64_t i = 0; i < depth; i++) {
    put_element(host_element(&a, 0, i), factors, i < depth / 2 ? large : -large);
    for (int column = 0; column < SIDE; column++) {
      put_element(host_element(&b, i, column), factors, 1 + (i == 0));
    }
  }
  for (int i = 0; i < SIDE * SIDE; i++) {
    put_element(host_element(&c, i / SIDE, i % SIDE), result, large);
  }
  OK(gpucc_copy(a.whole.data, a.host, a.bytes));
  OK(gpucc_copy(b.whole.data, b.host, b.bytes));
  OK(gpucc_fill(c.whole.data, &(char){-1}, 1, c.bytes));
  OK(gpucc_array_matmul(&c.view, &a.view, &b.view, 1, 0, NULL));
  compare_result(&(Case){SIDE, SIDE, depth, factors, .result = result}, &c);
  free_matrix(&a);
  free_matrix(&b);
  free_matrix(&c);
}

// The result may be both of its factors.
static void test_overlap(void) {
  enum { SIDE = 150 };
  static float x[SIDE][SIDE];
  static float got[SIDE][SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) {
    x[i / SIDE][i % SIDE] = (float)value_at(i / SIDE, i % SIDE, BY_ROWS, A_SEED);
  }
  gpucc_array array;
  gpucc_array turned;
  OK(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(SIDE, SIDE)));
  OK(gpucc_array_transpose(&turned, &array, NULL));
  OK(gpucc_copy(array.data, x, sizeof x));
  OK(gpucc_array_matmul(&array, &array, &turned, 0.5, 0.25, NULL));
  DOWNLOAD(got, array.data);
  for (int i = 0; i < SIDE * SIDE; i++) {
    float sum = 0;
    for (int k = 0; k < SIDE; k++) {
      sum += x[i / SIDE][k] * x[i % SIDE][k];
    }
    SAME(got[i / SIDE][i % SIDE], sum / 2 + x[i / SIDE][i % SIDE] / 4);
  }
  OK(gpucc_array_free(&array));
}

// Integers keep all their bits, and wrap.
static void test_wide_integers(void) {
  enum { SIDE = 20 };
  uint64_t x[SIDE][SIDE];
  uint64_t got[SIDE][SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) {
    x[i / SIDE][i % SIDE] = (uint64_t)random_bits() * 0x100000001b3U;
  }
  gpucc_array a;
  gpucc_array c;
  OK(gpucc_array_create(&a, 0, GPUCC_UINT64, GPUCC_SHAPE(SIDE, SIDE)));
  OK(gpucc_array_create(&c, 0, GPUCC_UINT64, GPUCC_SHAPE(SIDE, SIDE)));
  OK(gpucc_copy(a.data, x, sizeof x));
  OK(gpucc_array_matmul(&c, &a, &a, -0x1p53 + 1, 0, NULL));
  DOWNLOAD(got, c.data);
  for (int i = 0; i < SIDE * SIDE; i++) {
    uint64_t sum = 0;
    for (int k = 0; k < SIDE; k++) {
      sum += x[i / SIDE][k] * x[k][i % SIDE];
    }
    SAME(got[i / SIDE][i % SIDE], sum - (sum << 53));
  }
  OK(gpucc_array_free(&a));
  OK(gpucc_array_free(&c));
}

// More streams than a vendor's library has handles for, each of which is soon destroyed.
static void *multiply_on_streams(void *is_blas_allowed) {
  gpucc_array_allow_blas(*(const bool *)is_blas_allowed);
  for (int i = 0; i < 3; i++) {
    gpucc_stream stream = NULL;
    OK(gpucc_stream_create(&stream, 0, GPUCC_STREAM_INDEPENDENT));
    check_product((Case){20, 24 + i, 1500, GPUCC_FLOAT, GPUCC_FLOAT, .b = i == 1 ? SPREAD : BY_ROWS,
                         .alpha = 1, .stream = stream});
    OK(gpucc_stream_destroy(stream));
  }
  return NULL;
}

static void test_threads(bool is_blas_allowed) {
  pthread_t threads[6];
  for (size_t i = 0; i < LENGTH(threads); i++) {
    SAME(pthread_create(&threads[i], NULL, multiply_on_streams, &is_blas_allowed), 0);
  }
  for (size_t i = 0; i < LENGTH(threads); i++) {
    SAME(pthread_join(threads[i], NULL), 0);
  }
}

static void test_all(bool is_blas_allowed) {
  gpucc_array_allow_blas(is_blas_allowed);
  test_types_and_shapes();
  test_layouts(GPUCC_FLOAT, 37, 21, 19);
  test_layouts(GPUCC_HALF, 40, 24, 72);
  test_layouts(GPUCC_FLOAT, 37, 1, 50);
  test_precision(GPUCC_FLOAT, GPUCC_FLOAT, (1 << 17) + 1, 64);
  test_precision(GPUCC_HALF, GPUCC_HALF, 1001, 4096);
  test_precision(GPUCC_BFLOAT16, GPUCC_BFLOAT16, 255, 4096);
  test_wide_integers();
  test_threads(is_blas_allowed);
  if (!is_on_cpu() && !is_on_opencl() && !is_on_metal()) {
    test_many_tiles();
  }
  test_overlap();
}

// ---- Refusals ----

static gpucc_array matrix_of(gpucc_type type, int64_t rows, int64_t columns) {
  gpucc_array array;
  OK(gpucc_array_create(&array, 0, type, GPUCC_SHAPE(rows, columns)));
  return array;
}

#define REFUSED(c, a, b, ...)                                                                      \
  FAILS(gpucc_array_matmul(c, a, b, 1, 0, NULL), GPUCC_ERROR_INVALID_VALUE,                        \
        "gpucc_array_matmul: ", __VA_ARGS__)

static void test_wrong_shapes(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b) {
  gpucc_array view;
  REFUSED(NULL, a, b, "'c' is null");
  REFUSED(c, NULL, b, "'a' is null");
  REFUSED(c, a, NULL, "'b' is null");
  REFUSED(c, b, a, "'a' has the shape (3, 4) and 'b' the shape (2, 3)");
  REFUSED(b, a, b, "'c' has the shape (3, 4)", "has the shape (2, 4)");
  OK(gpucc_array_select(&view, b, 1, 0));
  REFUSED(c, a, &view, "'b' has the shape (3)", "rank 2");
  view = *c;
  view.strides[0] = 0;
  REFUSED(&view, a, b, "'c' cannot be written");
  view = *c;
  view.is_read_only = true;
  REFUSED(&view, a, b, "'c' is read-only");
  expect_library("");
}

static void test_wrong_devices(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b) {
  gpucc_array other;
  gpucc_stream stream = NULL;
  OK(gpucc_array_create(&other, 1, GPUCC_FLOAT, GPUCC_SHAPE(3, 4)));
  OK(gpucc_stream_default(&stream, 1));
  REFUSED(c, a, &other, "'b' is on device 1");
  FAILS(gpucc_array_matmul(c, a, b, 1, 0, stream), GPUCC_ERROR_INVALID_VALUE,
        "the stream is of device 1");
  OK(gpucc_array_free(&other));
  check_product((Case){30, 20, 300, GPUCC_FLOAT, GPUCC_FLOAT, .alpha = 1, .device = 1, stream});
}

static void test_refusals(void) {
  gpucc_array c = matrix_of(GPUCC_FLOAT, 2, 4);
  gpucc_array a = matrix_of(GPUCC_FLOAT, 2, 3);
  gpucc_array b = matrix_of(GPUCC_FLOAT, 3, 4);
  gpucc_array narrow = matrix_of(GPUCC_HALF, 2, 4);
  gpucc_array whole = matrix_of(GPUCC_INT32, 2, 2);
  gpucc_array wide = matrix_of(GPUCC_DOUBLE, 2, 2);
  test_wrong_shapes(&c, &a, &b);
  if (gpucc_device_count() > 1) {
    test_wrong_devices(&c, &a, &b);
  }
  REFUSED(&narrow, &a, &b, "'c' has the type half, but 'a' has the type float");
  REFUSED(&wide, &wide, &whole, "'a' has the type double, but 'b' has the type int32");
  FAILS(gpucc_array_matmul(&whole, &whole, &whole, 0.5, 0, NULL), GPUCC_ERROR_INVALID_VALUE,
        "'alpha' is 0.5", "whole number");
  FAILS(gpucc_array_matmul(&whole, &whole, &whole, 1, NAN, NULL), GPUCC_ERROR_INVALID_VALUE,
        "'beta' is nan");
  if (is_on_metal()) {
    FAILS(gpucc_array_matmul(&wide, &wide, &wide, 1, 0, NULL), GPUCC_ERROR_UNSUPPORTED, "double");
  }
  OK(gpucc_array_free(&b));
  REFUSED(&c, &a, &b, "'b' has been freed");
  const gpucc_array *rest[] = {&c, &a, &narrow, &whole, &wide};
  for (size_t i = 0; i < LENGTH(rest); i++) {
    OK(gpucc_array_free(rest[i]));
  }
}

int main(void) {
  static const Case PLAIN = {50, 60, 70, GPUCC_FLOAT, GPUCC_FLOAT, .alpha = 1};
  test_refusals();
  check_product(PLAIN);
  const char *library = gpucc_array_last_matmul();
  printf("The products are by %s\n", library);
  if (strcmp(library, "gpucc") != 0) {
    test_all(true);
    OK(gpucc_device_reset(0));
    check_product(PLAIN);
    expect_library(library);
  }
  test_all(false);
  expect_library("gpucc");
  OK(gpucc_sync());
}
