// Matrix products with a length, a stride or a result beyond 2^31.
#include "tests/array/matmul.h"

enum { LEFT_OUT_STATUS = 77 };
static const int64_t LONG = ((int64_t)1 << 31) + 1001;
static const size_t NEEDED_BYTES = (size_t)12 << 30;

static gpucc_array filled_with(gpucc_type type, int64_t rows, int64_t columns, int value) {
  gpucc_array array;
  uint64_t bits = 0;
  put_element(&bits, type, value);
  OK(gpucc_array_create(&array, 0, type, GPUCC_SHAPE(rows, columns)));
  OK(gpucc_fill(array.data, &bits, gpucc_type_size(type), (size_t)(rows * columns)));
  return array;
}

static char *element(const gpucc_array *array, int64_t index) {
  return (char *)array->data + index * (int64_t)gpucc_type_size(array->type);
}

static void set_element(const gpucc_array *array, int64_t index, int value) {
  uint64_t bits = 0;
  put_element(&bits, array->type, value);
  OK(gpucc_copy(element(array, index), &bits, gpucc_type_size(array->type)));
}

static void expect_element(const gpucc_array *array, int64_t index, int value) {
  uint64_t bits = 0;
  uint64_t wanted = 0;
  put_element(&wanted, array->type, value);
  OK(gpucc_copy(&bits, element(array, index), gpucc_type_size(array->type)));
  SAME(bits, wanted);
}

// Only the first and the last elements are not zero.
static void test_long_sum(const gpucc_array *x) {
  gpucc_array turned;
  gpucc_array c = filled_with(GPUCC_HALF, 1, 1, -1);
  OK(gpucc_array_transpose(&turned, x, NULL));
  OK(gpucc_array_matmul(&c, &turned, x, 1, 0, NULL));
  expect_element(&c, 0, 2 * 2 + 3 * 3);
  expect_library("gpucc");
  OK(gpucc_array_free(&c));
}

static void test_long_stride(const gpucc_array *x) {
  gpucc_array ends;
  gpucc_array b = filled_with(GPUCC_HALF, 1, 200, 5);
  gpucc_array c = filled_with(GPUCC_HALF, 2, 200, -1);
  OK(gpucc_array_slice(&ends, x, 0, 0, 2, LONG - 1));
  OK(gpucc_array_matmul(&c, &ends, &b, 1, 0, NULL));
  expect_element(&c, 199, 10);
  expect_element(&c, 399, 15);
  OK(gpucc_array_free(&b));
  OK(gpucc_array_free(&c));
}

static void test_large_result(const gpucc_array *x, int64_t rows, int64_t columns) {
  gpucc_array last;
  gpucc_array b = filled_with(GPUCC_HALF, 1, columns, 5);
  gpucc_array c = filled_with(GPUCC_HALF, rows, columns, 1);
  OK(gpucc_array_slice(&last, x, 0, LONG - rows, rows, 1));
  OK(gpucc_array_matmul(&c, &last, &b, 1, 7, NULL));
  expect_element(&c, columns, 7);
  expect_element(&c, (rows - 1) * columns - 1, 7);
  expect_element(&c, rows * columns - 1, 7 + 15);
  OK(gpucc_array_free(&b));
  OK(gpucc_array_free(&c));
}

int main(void) {
  if (is_on_cpu() || is_on_opencl() || is_on_metal() ||
      device_info()->memory_bytes < NEEDED_BYTES) {
    printf("It needs a GPU of NVIDIA's or AMD's, with 12 GiB.\n");
    return LEFT_OUT_STATUS;
  }
  gpucc_array x = filled_with(GPUCC_HALF, LONG, 1, 0);
  set_element(&x, 0, 2);
  set_element(&x, LONG - 1, 3);
  for (int is_blas_allowed = 0; is_blas_allowed < 2; is_blas_allowed++) {
    gpucc_array_allow_blas(is_blas_allowed);
    test_long_sum(&x);
    test_long_stride(&x);
    test_large_result(&x, LONG, 1);
    test_large_result(&x, 50000, 50000);
  }
  OK(gpucc_array_free(&x));
}
