// Scans and sorts of over 2^31 elements, and on a GPU of over 2^32. The input repeats one piece.
#include "tests/run/harness.h"

#include <gpucc/array.h>

enum { SKIPPED = 77, PIECE = (1 << 22) + 64, KEYS = 256 };

static uint8_t piece[PIECE];
static uint8_t got[PIECE];
static int64_t pieces;

static uint8_t *piece_of(const gpucc_array *array, int64_t index) {
  return (uint8_t *)array->data + index * PIECE;
}

static void repeat_piece(const gpucc_array *array) {
  for (int64_t index = 0; index < pieces; index++) {
    OK(gpucc_copy(piece_of(array, index), piece, PIECE));
  }
}

static void test_sort(const gpucc_array *sorted, const gpucc_array *keys) {
  int64_t counts[KEYS] = {0};
  for (int i = 0; i < PIECE; i++) {
    counts[piece[i]] += pieces;
  }
  OK(gpucc_array_sort(sorted, keys, 0, NULL));
  int64_t place = 0;
  for (int key = 0; key < KEYS; key++) {
    while (counts[key] > 0) {
      size_t count = counts[key] < PIECE ? (size_t)counts[key] : PIECE;
      OK(gpucc_copy(got, (uint8_t *)sorted->data + place, count));
      EXPECT(got[0] == key && memcmp(got, got + 1, count - 1) == 0,
             "the %zu keys from %ld are not all %d", count, (long)place, key);
      place += (int64_t)count;
      counts[key] -= (int64_t)count;
    }
  }
}

// The first piece of the result must be `base`, and each further one greater by `steps`.
static void expect_pieces(const gpucc_array *result, const uint8_t *base, const uint8_t *steps) {
  static uint8_t wanted[PIECE];
  memcpy(wanted, base, PIECE);
  for (int64_t index = 0; index < pieces; index++) {
    OK(gpucc_copy(got, piece_of(result, index), PIECE));
    EXPECT(memcmp(got, wanted, PIECE) == 0, "piece %ld of the sums is wrong", (long)index);
    memcpy(got, steps, PIECE);
    for (int i = 0; i < PIECE; i++) {
      wanted[i] += got[i];
    }
  }
}

static void test_whole_scan(const gpucc_array *result, const gpucc_array *array) {
  static uint8_t sums[PIECE];
  static uint8_t totals[PIECE];
  uint8_t total = 0;
  for (int i = 0; i < PIECE; i++) {
    sums[i] = total += piece[i];
  }
  EXPECT(total % 2 == 1, "the total of a piece would not show that one is left out");
  OK(gpucc_array_scan(result, array, GPUCC_SUM, 0, 0, NULL));
  expect_pieces(result, sums, memset(totals, total, PIECE));
}

static void test_scan_of_columns(const gpucc_array *array) {
  gpucc_array matrix;
  OK(gpucc_array_reshape(&matrix, array, GPUCC_SHAPE(pieces, PIECE)));
  OK(gpucc_array_scan(&matrix, &matrix, GPUCC_SUM, 0, 0, NULL));
  expect_pieces(array, piece, piece);
}

int main(void) {
  const gpucc_device_info *device = device_info();
  bool is_real_gpu = device->is_gpu && !strstr(device->name, "stand-in");
  pieces = ((int64_t)1 << (is_real_gpu ? 32 : 31)) / PIECE + 2;
  gpucc_array input;
  gpucc_array output;
  if (!(is_real_gpu || is_on_cpu()) || device->memory_bytes < (size_t)pieces * PIECE * 4 ||
      gpucc_array_create(&input, 0, GPUCC_UINT8, GPUCC_SHAPE(pieces * PIECE)) != GPUCC_OK ||
      gpucc_array_create(&output, 0, GPUCC_UINT8, GPUCC_SHAPE(pieces * PIECE)) != GPUCC_OK) {
    puts("it needs a GPU or the CPU device, with enough memory");
    return SKIPPED;
  }
  uint8_t total = 0;
  for (int i = 0; i < PIECE; i++) {
    total += piece[i] = (uint8_t)random_bits();
  }
  piece[0] += 1 - total % 2;
  repeat_piece(&input);
  test_sort(&output, &input);
  test_whole_scan(&output, &input);
  if (is_real_gpu) {
    test_scan_of_columns(&input);
  }
  OK(gpucc_array_free(&input));
  OK(gpucc_array_free(&output));
  OK(gpucc_sync());
}
