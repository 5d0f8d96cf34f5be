// Matrix products when the pool has no room. The linker sends gpucc_alloc_async here.
#include "tests/array/matmul.h"

static int allocations_left = -1; // without a limit if negative

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's names.
gpucc_status __real_gpucc_alloc_async(void **pointer, size_t bytes, gpucc_stream stream);

gpucc_status __wrap_gpucc_alloc_async(void **pointer, size_t bytes, gpucc_stream stream) {
  if (allocations_left == 0) {
    return gpucc_set_error(GPUCC_ERROR_OUT_OF_MEMORY, "the pool is full");
  }
  allocations_left--;
  return __real_gpucc_alloc_async(pointer, bytes, stream);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,misc-use-internal-linkage)

static void expect_empty_pool(void) {
  gpucc_pool_statistics pool;
  OK(gpucc_get_pool_statistics(0, &pool));
  SAME(pool.used_bytes, 0);
}

// A copy that would only make the product faster is left out.
static void test_optional_copies(gpucc_type type) {
  for (int allowed = 0; allowed <= 3; allowed++) {
    allocations_left = allowed;
    check_product((Case){30, 20, 10, type, type, SPREAD, REVERSED, SPREAD, 2, .beta = 1});
    expect_empty_pool();
  }
}

// Both factors overlap the result, and the depth is cut into parts.
static void test_needed_copies(void) {
  enum { DEPTH = 50000, NEEDED = 3 };
  Case test = {1, 1, DEPTH, GPUCC_INT32, GPUCC_INT32, .alpha = 1};
  Matrix row = make_matrix(&test, GPUCC_INT32, 1, DEPTH, BY_ROWS, A_SEED);
  gpucc_array column;
  gpucc_array first;
  OK(gpucc_array_transpose(&column, &row.view, NULL));
  OK(gpucc_array_slice(&first, &row.view, 1, 0, 1, 1));
  for (int allowed = 0; allowed < NEEDED; allowed++) {
    allocations_left = allowed;
    FAILS(gpucc_array_matmul(&first, &row.view, &column, 1, 0, NULL), GPUCC_ERROR_OUT_OF_MEMORY,
          "gpucc_array_matmul: the pool is full");
    compare_result(&test, &row);
    expect_empty_pool();
  }
  allocations_left = NEEDED;
  OK(gpucc_array_matmul(&first, &row.view, &column, 1, 0, NULL));
  int sum = 0;
  for (int i = 0; i < DEPTH; i++) {
    sum += value_at(0, i, BY_ROWS, A_SEED) * value_at(0, i, BY_ROWS, A_SEED);
  }
  put_element(row.host, GPUCC_INT32, sum);
  compare_result(&test, &row);
  expect_empty_pool();
  free_matrix(&row);
}

int main(void) {
  test_optional_copies(GPUCC_FLOAT);
  test_optional_copies(GPUCC_HALF);
  test_needed_copies();
}
