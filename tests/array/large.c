// Indices above 2^31, and sums of more than 2^32 terms. The stand-ins for GPUs would take minutes.
#include "tests/array/mirror.h"

enum { LEFT_OUT_STATUS = 77, PERIOD = 251 };
static const int64_t ROWS = (1L << 31) / PERIOD + 1000;

static int64_t integer_at(const gpucc_array *array, int64_t index) {
  int64_t value = 0;
  OK(gpucc_array_get(&value, GPUCC_INT64, array, &index, NULL));
  return value;
}

static int64_t reduced(Reduction call, gpucc_type type, const gpucc_array *array) {
  gpucc_array result;
  OK(gpucc_array_create(&result, 0, type, 0, NULL));
  OK(call(&result, array, GPUCC_ALL_AXES, NULL));
  int64_t value = integer_at(&result, 0);
  OK(gpucc_array_free(&result));
  return value;
}

static void test_bytes(const gpucc_array *bytes) {
  int64_t count = gpucc_array_count(bytes);
  gpucc_array row;
  gpucc_array table;
  gpucc_array one;
  OK(gpucc_array_create(&row, 0, GPUCC_UINT8, GPUCC_SHAPE(PERIOD)));
  OK(gpucc_array_range(&row, GPUCC_NUMBER(0), GPUCC_NUMBER(1), NULL));
  OK(gpucc_array_reshape(&table, bytes, GPUCC_SHAPE(ROWS, PERIOD)));
  OK(gpucc_array_copy(&table, &row, NULL));
  OK(gpucc_array_add(bytes, bytes, GPUCC_NUMBER(2), NULL));
  SAME(integer_at(bytes, 1L << 31), (1L << 31) % PERIOD + 2);
  SAME(reduced(gpucc_array_sum, GPUCC_UINT64, bytes),
       ROWS * (PERIOD * (PERIOD - 1) / 2 + 2 * PERIOD));
  OK(gpucc_array_select(&one, bytes, 0, count - 5));
  OK(gpucc_array_fill(&one, GPUCC_NUMBER(255), NULL));
  SAME(reduced(gpucc_array_argmax, GPUCC_INT64, bytes), count - 5);
  OK(gpucc_array_free(&row));
}

// The end of a long sequence is a short one with an offset.
static void test_random(const gpucc_array *bytes) {
  uint8_t late[100];
  uint8_t alone[sizeof late];
  int64_t start = gpucc_array_count(bytes) - (int64_t)sizeof late;
  gpucc_array end;
  OK(gpucc_array_slice(&end, bytes, 0, start, sizeof late, 1));
  OK(gpucc_array_random(bytes, GPUCC_RANDOM_BITS, 1, 0, NULL));
  OK(gpucc_array_download(late, sizeof late, &end, NULL));
  OK(gpucc_array_fill(&end, GPUCC_NUMBER(0), NULL));
  OK(gpucc_array_random(&end, GPUCC_RANDOM_BITS, 1, (uint64_t)start, NULL));
  OK(gpucc_array_download(alone, sizeof alone, &end, NULL));
  EXPECT(memcmp(late, alone, sizeof late) == 0, "the sequence's end is wrong");
}

// It has more than 2^32 packs, and takes three passes.
static void test_repeated(void) {
  const int64_t repeats = (1L << 27) + 3;
  gpucc_array row;
  gpucc_array table;
  OK(gpucc_array_create(&row, 0, GPUCC_INT64, GPUCC_SHAPE(100)));
  OK(gpucc_array_range(&row, GPUCC_NUMBER(1), GPUCC_NUMBER(1), NULL));
  OK(gpucc_array_broadcast(&table, &row, GPUCC_SHAPE(repeats, 100)));
  SAME(reduced(gpucc_array_sum, GPUCC_INT64, &table), repeats * 5050);
  OK(gpucc_array_free(&row));
}

int main(void) {
  bool is_stand_in =
      is_on_metal() ? getenv("LD_LIBRARY_PATH") != NULL : !device_info()->is_gpu && !is_on_cpu();
  if (is_stand_in || device_info()->memory_bytes / 3 < (size_t)(ROWS * PERIOD)) {
    return LEFT_OUT_STATUS;
  }
  gpucc_array bytes;
  gpucc_status status = gpucc_array_create(&bytes, 0, GPUCC_UINT8, GPUCC_SHAPE(ROWS * PERIOD));
  if (status == GPUCC_ERROR_OUT_OF_MEMORY) {
    return LEFT_OUT_STATUS;
  }
  OK(status);
  test_bytes(&bytes);
  test_random(&bytes);
  OK(gpucc_array_free(&bytes));
  if (device_info()->is_gpu) {
    test_repeated();
  }
}
