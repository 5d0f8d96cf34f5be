// Scans and sorts refuse bad arguments, and survive each failure of an allocation.
#include "tests/run/harness.h"

#include <gpucc/array.h>

#define REFUSED(call, ...) FAILS(call, GPUCC_ERROR_INVALID_VALUE, __VA_ARGS__)

enum { COUNT = 70000 };

// The allocation that fails, counted from 1.
static int failing_allocation;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
gpucc_status __real_gpucc_alloc_async(void **pointer, size_t bytes, gpucc_stream stream);

gpucc_status __wrap_gpucc_alloc_async(void **pointer, size_t bytes, gpucc_stream stream) {
  if (--failing_allocation == 0) {
    *pointer = NULL;
    return gpucc_set_error(GPUCC_ERROR_OUT_OF_MEMORY, "the test's device is full");
  }
  return __real_gpucc_alloc_async(pointer, bytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)

static gpucc_array make(int device, gpucc_type type, int rank, const int64_t *shape) {
  gpucc_array array;
  OK(gpucc_array_create(&array, device, type, rank, shape));
  return array;
}

static gpucc_array slice(const gpucc_array *array, int64_t start, int64_t count, int64_t step) {
  gpucc_array view;
  OK(gpucc_array_slice(&view, array, 0, start, count, step));
  return view;
}

static gpucc_array ints, floats, matrix;

static void test_scan_arguments(void) {
  gpucc_array fewer = slice(&ints, 0, 5, 1);
  gpucc_array repeating = ints;
  repeating.strides[0] = 0;
  REFUSED(gpucc_array_scan(NULL, &ints, GPUCC_SUM, 0, 0, NULL),
          "gpucc_array_scan: 'result' is null");
  REFUSED(gpucc_array_scan(&ints, NULL, GPUCC_SUM, 0, 0, NULL), "'array' is null");
  REFUSED(gpucc_array_scan(&repeating, &ints, GPUCC_SUM, 0, 0, NULL), "'result' cannot be written");
  REFUSED(gpucc_array_scan(&ints, &floats, GPUCC_SUM, 0, 0, NULL), "int32", "float");
  REFUSED(gpucc_array_scan(&floats, &ints, GPUCC_SUM, 0, 0, NULL), "a sum of int32", "or int64");
  REFUSED(gpucc_array_scan(&floats, &ints, GPUCC_MAX, 0, 0, NULL), "'array' has the type int32");
  REFUSED(gpucc_array_scan(&fewer, &ints, GPUCC_SUM, 0, 0, NULL), "(5)", "(70000)");
  REFUSED(gpucc_array_scan(&ints, &ints, (gpucc_reduction)(GPUCC_MAX + ints.rank), 0, 0, NULL),
          "'reduction' is 4");
  REFUSED(gpucc_array_scan(&matrix, &matrix, GPUCC_SUM, 2, 0, NULL), "no axis 2", "(2, 3)");
  REFUSED(gpucc_array_scan(&matrix, &matrix, GPUCC_SUM, -3, 0, NULL), "no axis -3");
  REFUSED(gpucc_array_scan(&ints, &ints, GPUCC_SUM, 0, 2, NULL), "'flags' is 0x2");
  if (is_on_metal()) {
    gpucc_array doubles = make(0, GPUCC_DOUBLE, GPUCC_SHAPE(3));
    FAILS(gpucc_array_scan(&doubles, &doubles, GPUCC_SUM, 0, 0, NULL), GPUCC_ERROR_UNSUPPORTED,
          "double");
    OK(gpucc_array_free(&doubles));
  }
}

static void test_sort_arguments(void) {
  gpucc_array front = slice(&ints, 0, 5, 1);
  gpucc_array shifted = slice(&ints, 4, 5, 1);
  gpucc_array even = slice(&ints, 0, 5, 2);
  gpucc_array later_even = slice(&ints, 2, 5, 2);
  gpucc_array read_only = ints;
  read_only.is_read_only = 1;
  REFUSED(gpucc_array_sort(NULL, &ints, 0, NULL), "gpucc_array_sort: 'sorted' is null");
  REFUSED(gpucc_array_sort(&read_only, &ints, 0, NULL), "'sorted' is read-only");
  REFUSED(gpucc_array_sort(&matrix, &matrix, 0, NULL), "'keys' has the shape (2, 3)", "rank 1");
  REFUSED(gpucc_array_sort(&floats, &ints, 0, NULL), "'sorted' has the type float");
  REFUSED(gpucc_array_sort(&front, &ints, 0, NULL), "(5)", "(70000)");
  REFUSED(gpucc_array_sort(&ints, &ints, 6, NULL), "'flags' is 0x6");
  REFUSED(gpucc_array_sort_pairs(&ints, &floats, &ints, NULL, 0, NULL),
          "gpucc_array_sort_pairs: 'values' is null");
  REFUSED(gpucc_array_sort_pairs(&ints, &floats, &ints, &ints, 0, NULL),
          "'sorted_values' has the type float");
  REFUSED(gpucc_array_sort_pairs(&floats, &front, &floats, &front, 0, NULL),
          "'keys' has the shape (70000), but 'values' has the shape (5)");
  REFUSED(gpucc_array_sort_pairs(&ints, &ints, &ints, &ints, 0, NULL), "overlap");
  REFUSED(gpucc_array_sort_pairs(&front, &shifted, &front, &shifted, 0, NULL), "overlap");
  REFUSED(gpucc_array_sort_pairs(&even, &later_even, &even, &later_even, 0, NULL), "overlap");
}

static void test_two_devices(void) {
  gpucc_array other = make(1, GPUCC_INT32, GPUCC_SHAPE(COUNT));
  gpucc_stream stream = NULL;
  OK(gpucc_stream_default(&stream, 1));
  REFUSED(gpucc_array_scan(&other, &ints, GPUCC_SUM, 0, 0, NULL), "'result' is on device 1");
  REFUSED(gpucc_array_scan(&ints, &ints, GPUCC_SUM, 0, 0, stream), "stream is of device 1");
  REFUSED(gpucc_array_sort(&other, &ints, 0, NULL), "'sorted' is on device 1");
  REFUSED(gpucc_array_sort(&ints, &ints, 0, stream), "stream is of device 1");
  REFUSED(gpucc_array_sort_pairs(&ints, &other, &ints, &other, 0, NULL), "'values' is on device 1");
  OK(gpucc_array_free(&other));
}

static gpucc_status scan_in_place(void) {
  gpucc_array gapped = slice(&ints, 0, COUNT / 2, 2);
  return gpucc_array_scan(&gapped, &gapped, GPUCC_SUM, 0, 0, NULL);
}

static gpucc_status sort_in_place(void) {
  gpucc_array keys = slice(&ints, 0, COUNT / 8, 1);
  gpucc_array values = slice(&floats, 0, COUNT / 8, 2);
  return gpucc_array_sort_pairs(&keys, &values, &keys, &values, 0, NULL);
}

// Each allocation fails in turn, and must leave `ints` as it was, and nothing in use.
static void test_failing_allocations(gpucc_status (*operation)(void)) {
  static int before[COUNT];
  static int after[COUNT];
  fill_with_small_integers(before, COUNT);
  OK(gpucc_copy(ints.data, before, sizeof before));
  OK(gpucc_fill(floats.data, &(float){1}, sizeof(float), COUNT));
  for (int turn = 1;; turn++) {
    failing_allocation = turn;
    gpucc_status status = operation();
    gpucc_pool_statistics pool;
    DOWNLOAD(after, ints.data);
    OK(gpucc_get_pool_statistics(0, &pool));
    SAME(pool.used_bytes, 0);
    if (failing_allocation > 0) {
      OK(status);
      EXPECT(turn > 1 && memcmp(before, after, sizeof before) != 0, "nothing was tested");
      failing_allocation = 0;
      return;
    }
    FAILS(status, GPUCC_ERROR_OUT_OF_MEMORY, "gpucc_array_s", "the test's device is full");
    EXPECT(memcmp(before, after, sizeof before) == 0, "failure %d has changed the result", turn);
  }
}

int main(void) {
  ints = make(0, GPUCC_INT32, GPUCC_SHAPE(COUNT));
  floats = make(0, GPUCC_FLOAT, GPUCC_SHAPE(COUNT));
  matrix = make(0, GPUCC_INT32, GPUCC_SHAPE(2, 3));
  test_scan_arguments();
  test_sort_arguments();
  if (gpucc_device_count() > 1) {
    test_two_devices();
  }
  test_failing_allocations(scan_in_place);
  test_failing_allocations(sort_in_place);
  OK(gpucc_array_free(&ints));
  OK(gpucc_array_free(&floats));
  OK(gpucc_array_free(&matrix));
  OK(gpucc_sync());
}
