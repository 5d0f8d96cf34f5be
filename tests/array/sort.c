// Sorts agree with qsort on the host, for every type, distribution and layout.
#include "libs/array/kernels/sort_pass.h"
#include "tests/array/ordering.h"

typedef enum { RANDOM, EDGES, EQUAL, FEW, RISING, FALLING, DISTRIBUTIONS } Distribution;

// An array's place in the memory of its kind, which holds both the input and the result.
typedef enum { FRONT, SHIFTED, BACK, GAPPED, REVERSED, BROADCAST, LAYOUTS } Layout;

typedef struct {
  gpucc_type keys;
  unsigned values; // their type, or 0 for none
  int64_t count;
  unsigned flags;
  Distribution distribution;
  Layout from, to;
} Case;

typedef struct {
  int64_t start, step;
} Placing;

static Placing place(Layout layout, int64_t count) {
  const Placing placings[LAYOUTS] = {[FRONT] = {0, 1},         [SHIFTED] = {1, 1},
                                     [BACK] = {count + 1, 1},  [GAPPED] = {1, 2},
                                     [REVERSED] = {count, -1}, [BROADCAST] = {1, 0}};
  return placings[layout];
}

static int64_t locate(const Case *test, Layout layout, int64_t index) {
  Placing placing = place(layout, test->count);
  return placing.start + index * placing.step;
}

static gpucc_array view(const Case *test, const Memory *memory, Layout layout) {
  Placing placing = place(layout, test->count);
  return view_of(memory, placing.start, 1, &test->count, &placing.step);
}

static uint64_t make_key(const Case *test, int64_t index) {
  const uint64_t keys[DISTRIBUTIONS] = {[RANDOM] = random_element(test->keys),
                                        [EDGES] =
                                            edge_element(test->keys, random_bits() % EDGE_COUNT),
                                        [EQUAL] = UINT64_MAX,
                                        [FEW] = random_bits() % 3 * 0x0102030405060708U,
                                        [RISING] = (uint64_t)index,
                                        [FALLING] = (uint64_t)-index};
  return cut_to(test->keys, keys[test->distribution]);
}

typedef struct {
  uint64_t key, value;
  int64_t index;
} Pair;

// NaNs follow the numbers: the positive ones by rising bits, and then the negative by falling.
static int compare_keys(gpucc_type type, uint64_t first, uint64_t second) {
  if (!is_nan(type, first) && !is_nan(type, second)) {
    return compare_numbers(type, first, second);
  }
  if (!is_nan(type, first) || !is_nan(type, second)) {
    return is_nan(type, first) ? 1 : -1;
  }
  return first & second & sign_bit(type) ? ORDER(second, first) : ORDER(first, second);
}

static Case being_sorted;

static int compare_pairs(const void *left, const void *right) {
  const Pair *first = left;
  const Pair *second = right;
  int order = compare_keys(being_sorted.keys, first->key, second->key);
  order = being_sorted.flags & GPUCC_SORT_DESCENDING ? -order : order;
  return order ? order : ORDER(first->index, second->index);
}

static void sort_on_host(const Case *test, const Memory *keys, const Memory *values) {
  Pair *pairs = calloc((size_t)test->count + 1, sizeof *pairs);
  EXPECT(pairs, "out of memory");
  for (int64_t i = 0; i < test->count; i++) {
    int64_t from = locate(test, test->from, i);
    pairs[i] = (Pair){get(keys, from), get(values, from), i};
  }
  being_sorted = *test;
  qsort(pairs, (size_t)test->count, sizeof *pairs, compare_pairs);
  for (int64_t i = 0; i < test->count; i++) {
    put(keys, locate(test, test->to, i), pairs[i].key);
    if (test->values) {
      put(values, locate(test, test->to, i), pairs[i].value);
    }
  }
  free(pairs);
}

static void check(Case test) {
  Memory keys = make_memory(test.keys, 2 * test.count + 1);
  Memory values = make_memory(test.values ? test.values : GPUCC_INT8, 2 * test.count + 1);
  for (int64_t i = 0; i < test.count; i++) {
    put(&keys, locate(&test, test.from, i), make_key(&test, i));
    put(&values, locate(&test, test.from, i), random_element(values.array.type));
  }
  send(&keys);
  send(&values);
  gpucc_array from[] = {view(&test, &keys, test.from), view(&test, &values, test.from)};
  gpucc_array to[] = {view(&test, &keys, test.to), view(&test, &values, test.to)};
  OK(test.values ? gpucc_array_sort_pairs(&to[0], &to[1], &from[0], &from[1], test.flags, NULL)
                 : gpucc_array_sort(&to[0], &from[0], test.flags, NULL));
  sort_on_host(&test, &keys, &values);
  char name[200];
  snprintf(name, sizeof name,
           "%" PRId64 " keys of %s, flags %u, distribution %d, layouts %d to %d, pose %s",
           test.count, gpucc_type_name(test.keys), test.flags, test.distribution, test.from,
           test.to, pose ? pose : "none");
  compare_and_free(&keys, name);
  compare_and_free(&values, name);
}

static void test_types(bool is_slow) {
  for (gpucc_type keys = GPUCC_INT8; keys <= GPUCC_DOUBLE; keys++) {
    for (unsigned flags = 0; flags <= GPUCC_SORT_DESCENDING; flags++) {
      check((Case){keys, GPUCC_INT16, 300, flags, EDGES, FRONT, BACK});
      check((Case){keys, 0, is_slow ? 500 : 30011, flags, RANDOM, FRONT, BACK});
    }
    check((Case){GPUCC_UINT8, keys, is_slow ? 500 : 30011, 0, RANDOM, FRONT, BACK});
  }
}

static int64_t tile_length(bool is_wide) {
  if (!device_info()->is_gpu) {
    return SORT_SERIAL_SPAN / SORT_SPAN_TILES;
  }
  if (strcmp(device_info()->backend, "cuda") == 0) {
    return (int64_t)SORT_LARGE_THREADS * (is_wide ? SORT_LARGE_WIDE_KEYS : SORT_LARGE_NARROW_KEYS);
  }
  return (int64_t)SORT_SMALL_THREADS * (is_wide ? SORT_SMALL_WIDE_KEYS : SORT_SMALL_NARROW_KEYS);
}

// Around a warp, a tile and a span.
static void test_counts(bool is_slow) {
  for (int is_wide = 0; is_wide < 2; is_wide++) {
    int64_t tile = tile_length(is_wide);
    int64_t span = SORT_SPAN_TILES * tile;
    const int64_t counts[] = {0, 1, 2, 31, 33, tile - 1, tile, tile + 1, span, span + 1};
    gpucc_type word = is_wide ? GPUCC_INT64 : GPUCC_INT32;
    for (size_t i = 0; i < LENGTH(counts); i++) {
      check((Case){is_slow ? GPUCC_INT8 : word, word, counts[i], i % 2, RANDOM, FRONT, BACK});
    }
  }
  check((Case){GPUCC_FLOAT, 0, is_slow ? tile_length(false) + 9 : 300007, 0, RANDOM, FRONT, FRONT});
  check((Case){GPUCC_DOUBLE, GPUCC_INT32, is_slow ? tile_length(true) + 9 : 200003, 1, RANDOM,
               FRONT, FRONT});
  if (!is_slow && device_info()->is_gpu) {
    check((Case){GPUCC_UINT32, GPUCC_UINT32, 3000017, 0, RANDOM, FRONT, BACK});
  }
}

static void test_distributions(bool is_slow) {
  for (Distribution distribution = EDGES; distribution < DISTRIBUTIONS; distribution++) {
    check((Case){GPUCC_UINT16, GPUCC_INT32, is_slow ? tile_length(false) + 9 : 140009, 0,
                 distribution, FRONT, BACK});
    check((Case){GPUCC_INT64, GPUCC_INT32, is_slow ? 100 : 70001, 1, distribution, FRONT, BACK});
  }
}

// Keys of one byte have a single pass, which cannot work in place.
static void test_layouts(bool is_slow) {
  for (Layout from = FRONT; from < LAYOUTS; from++) {
    for (Layout to = FRONT; to < BROADCAST; to++) {
      int64_t count = is_slow ? 100 : 7001;
      check((Case){GPUCC_INT8, (from + to) % 2 ? GPUCC_INT32 : 0, count, 0, RANDOM, from, to});
      check((Case){GPUCC_HALF, (from + to) % 2 ? 0 : GPUCC_INT64, count, 0, RANDOM, from, to});
    }
  }
}

// Pairs that are the rows of a matrix, and results that are each other's inputs.
static void test_shared_memory(void) {
  const int16_t given[] = {3, 30, 1, 10, 2, 20};
  const int16_t as_rows[] = {1, 10, 2, 20, 3, 30};
  const int16_t crossed[] = {20, 10, 30, 1, 2, 3};
  Memory memory = make_memory(GPUCC_INT16, LENGTH(given));
  memcpy(memory.model, given, sizeof given);
  send(&memory);
  gpucc_array keys = view_of(&memory, 0, GPUCC_SHAPE(3), (int64_t[]){2});
  gpucc_array values = view_of(&memory, 1, GPUCC_SHAPE(3), (int64_t[]){2});
  OK(gpucc_array_sort_pairs(&keys, &values, &keys, &values, 0, NULL));
  memcpy(memory.model, as_rows, sizeof as_rows);
  compare_and_free(&memory, "rows");

  memory = make_memory(GPUCC_INT16, LENGTH(given));
  memcpy(memory.model, (int16_t[]){3, 2, 1, 30, 10, 20}, sizeof given);
  send(&memory);
  keys = view_of(&memory, 0, GPUCC_SHAPE(3), (int64_t[]){1});
  values = view_of(&memory, 3, GPUCC_SHAPE(3), (int64_t[]){1});
  OK(gpucc_array_sort_pairs(&values, &keys, &keys, &values, 0, NULL));
  memcpy(memory.model, crossed, sizeof crossed);
  compare_and_free(&memory, "crossed");
}

static void test_all(bool is_slow) {
  test_types(is_slow);
  test_counts(is_slow);
  test_distributions(is_slow);
  test_layouts(is_slow);
  test_shared_memory();
}

int main(int argc, char **argv) {
  in_each_pose(argc, argv, test_all);
}
