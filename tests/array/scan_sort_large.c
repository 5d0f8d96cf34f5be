// Scans and sorts of over 2^31 elements, and on a GPU of over 2^32. The input repeats one piece.
#include "tests/run/harness.h"

#include <gpucc/array.h>

enum { SKIPPED = 77, PIECE = (1 << 22) + 64, KEYS = 256, WIDE_KEYS = 1 << 16 };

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

// Puts the places of the piece's keys of two bytes in their stable order. Key k's end at ends[k].
static void order_wide_keys(int *places, int *ends) {
  for (size_t i = 0; i < PIECE; i += 2) {
    ends[piece[i] | piece[i + 1] << 8]++;
  }
  for (int key = 0, start = 0; key < WIDE_KEYS; key++) {
    int count = ends[key];
    ends[key] = start;
    start += count;
  }
  for (size_t i = 0; i < PIECE; i += 2) {
    places[ends[piece[i] | piece[i + 1] << 8]++] = (int)i / 2;
  }
}

// One key's pairs start at `first`. A piece of values lasts for two pieces of keys.
static void expect_pairs(const gpucc_array *keys, const gpucc_array *values, int64_t first, int key,
                         const int *places, int count) {
  static uint16_t got_keys[PIECE];
  size_t total = (size_t)(count * pieces);
  OK(gpucc_copy(got_keys, (uint16_t *)keys->data + first, total * sizeof *got_keys));
  OK(gpucc_copy(got, (uint8_t *)values->data + first, total));
  size_t next = 0;
  for (int64_t index = 0; index < pieces; index++) {
    const uint8_t *half = piece + index % 2 * (PIECE / 2);
    for (int i = 0; i < count; i++, next++) {
      EXPECT(got_keys[next] == key && got[next] == half[places[i]], "pair %zu is wrong",
             (size_t)first + next);
    }
  }
}

// Two passes, with the input read both as keys of two bytes and as values of one.
static void test_sort_of_pairs(const gpucc_array *output, const gpucc_array *input) {
  static int places[PIECE / 2];
  static int ends[WIDE_KEYS];
  gpucc_array values;
  gpucc_array sorted_values;
  OK(gpucc_array_slice(&values, input, 0, 0, pieces * PIECE / 2, 1));
  OK(gpucc_array_create(&sorted_values, 0, GPUCC_UINT8, values.rank, values.shape));
  gpucc_array keys = values;
  gpucc_array sorted_keys = *output;
  keys.type = sorted_keys.type = GPUCC_UINT16;
  sorted_keys.shape[0] = keys.shape[0];
  OK(gpucc_array_sort_pairs(&sorted_keys, &sorted_values, &keys, &values, 0, NULL));
  order_wide_keys(places, ends);
  for (int key = 0, start = 0; key < WIDE_KEYS; start = ends[key++]) {
    expect_pairs(&sorted_keys, &sorted_values, start * pieces, key, places + start,
                 ends[key] - start);
  }
  OK(gpucc_array_free(&sorted_values));
}

// The first piece of the result must be `base`, and each further one greater by `steps`.
static void expect_pieces(const gpucc_array *result, const uint8_t *base, const uint8_t *steps) {
  static uint8_t wanted[PIECE];
  memcpy(wanted, base, PIECE);
  for (int64_t index = 0; index < gpucc_array_count(result) / PIECE; index++) {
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

// Each element is a line, and so is its own total. There are too many for one row of a grid.
static void test_many_lines(const gpucc_array *output, const gpucc_array *input, int64_t lines) {
  static const uint8_t no_steps[PIECE];
  gpucc_array from;
  gpucc_array to;
  OK(gpucc_array_slice(&from, input, 0, 0, lines, 1));
  OK(gpucc_array_slice(&to, output, 0, 0, lines, 1));
  OK(gpucc_array_reshape(&from, &from, GPUCC_SHAPE(1, lines)));
  OK(gpucc_array_reshape(&to, &to, GPUCC_SHAPE(1, lines)));
  OK(gpucc_array_scan(&to, &from, GPUCC_SUM, 0, 0, NULL));
  expect_pieces(&to, piece, no_steps);
}

// Gives false only for lack of memory.
static bool create(gpucc_array *array) {
  gpucc_status status = gpucc_array_create(array, 0, GPUCC_UINT8, GPUCC_SHAPE(pieces * PIECE));
  EXPECT(status == GPUCC_OK || status == GPUCC_ERROR_OUT_OF_MEMORY, "%s", gpucc_last_error());
  return status == GPUCC_OK;
}

int main(void) {
  enum { CPU_PIECES_OF_LINES = (1 << 27) / PIECE + 2 };
  const gpucc_device_info *device = device_info();
  bool is_real_gpu = device->is_gpu && !strstr(device->name, "stand-in");
  pieces = ((int64_t)1 << (is_real_gpu ? 32 : 31)) / PIECE + 2;
  size_t needed_bytes = (size_t)pieces * PIECE * (is_real_gpu ? 5 : 4);
  gpucc_array input;
  gpucc_array output;
  if (!(is_real_gpu || is_on_cpu()) || device->memory_bytes < needed_bytes || !create(&input) ||
      !create(&output)) {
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
  test_many_lines(&output, &input, (is_real_gpu ? pieces : CPU_PIECES_OF_LINES) * PIECE);
  if (is_real_gpu) {
    test_sort_of_pairs(&output, &input);
    test_scan_of_columns(&input);
  }
  OK(gpucc_array_free(&input));
  OK(gpucc_array_free(&output));
  OK(gpucc_sync());
}
