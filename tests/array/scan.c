// Scans agree with a loop on the host, for every type, axis and layout.
#include "libs/array/kernels/scan_jobs.h"
#include "tests/array/ordering.h"

enum { RANK = 3 };

typedef enum { DENSE, SHIFTED, TRANSPOSED, GAPPED, REVERSED, BROADCAST, LAYOUTS } Layout;

typedef struct {
  gpucc_type type;
  gpucc_reduction reduction;
  unsigned flags;
  int64_t shape[RANK];
  int axis;
  Layout from, to;
  bool shares_memory;
  const uint64_t *elements; // or null, for random ones
} Case;

typedef struct {
  int64_t start, strides[RANK], reach;
} Placing;

static Placing place(const int64_t *shape, Layout layout) {
  Placing placing = {.start = layout == SHIFTED};
  int64_t stride = layout == GAPPED ? 2 : 1;
  for (int i = 0; i < RANK; i++) {
    int axis = layout == TRANSPOSED ? (i + 1) % RANK : RANK - 1 - i;
    placing.strides[axis] = layout == REVERSED ? -stride : stride;
    placing.start += layout == REVERSED && shape[axis] ? stride * (shape[axis] - 1) : 0;
    stride = stride * (shape[axis] ? shape[axis] : 1) + (layout == GAPPED);
  }
  placing.strides[1] *= layout != BROADCAST;
  placing.reach = stride + 1;
  return placing;
}

// Where the element with this number in C's order is.
static int64_t locate(const Case *test, const Placing *placing, int64_t number) {
  int64_t place = placing->start;
  for (int axis = RANK - 1; axis >= 0; axis--) {
    place += number % test->shape[axis] * placing->strides[axis];
    number /= test->shape[axis];
  }
  return place;
}

// Sums of floats are exact in any order. Extremes drift their way, so that they keep changing.
static uint64_t make_element(const Case *test, int64_t position, int64_t length) {
  gpucc_type type = test->type;
  if (test->reduction == GPUCC_SUM) {
    return is_real(type) ? bits_of_real(type, (int)(random_bits() % 17) - 8) : random_element(type);
  }
  double level = (double)(position + random_bits() % 64) / (double)(length + 64);
  level = test->reduction == GPUCC_MAX ? level : 0.999 - 0.999 * level;
  if (is_real(type)) {
    return bits_of_real(type, floor((level - 0.5) * 0x1p24) / 0x1p10);
  }
  return cut_to(type,
                (uint64_t)ldexp(level, bits_in(type)) + (is_unsigned(type) ? 0 : sign_bit(type)));
}

typedef struct {
  uint64_t bits;
  double sum;
} Total;

static Total total_of_nothing(const Case *test) {
  gpucc_type type = test->type;
  uint64_t greatest = is_unsigned(type) ? cut_to(type, UINT64_MAX) : sign_bit(type) - 1;
  uint64_t least = is_unsigned(type) ? 0 : sign_bit(type);
  if (is_real(type)) {
    greatest = infinity_bits(type);
    least = infinity_bits(type) | sign_bit(type);
  }
  if (test->reduction == GPUCC_SUM) {
    return (Total){0};
  }
  return (Total){.bits = test->reduction == GPUCC_MIN ? greatest : least};
}

static Total add(const Case *test, Total total, uint64_t element) {
  gpucc_type type = test->type;
  if (test->reduction == GPUCC_SUM && is_real(type)) {
    double sum = total.sum + real_of(type, element);
    return (Total){bits_of_real(type, sum), sum};
  }
  if (test->reduction == GPUCC_SUM) {
    return (Total){.bits = cut_to(type, total.bits + element)};
  }
  int wanted = test->reduction == GPUCC_MIN ? -1 : 1;
  bool wins = is_nan(type, element) ||
              (!is_nan(type, total.bits) && compare_numbers(type, element, total.bits) == wanted);
  return wins ? (Total){.bits = element} : total;
}

// The elements of a line are `step` apart in C's order.
typedef struct {
  int64_t count, length, step;
} Lines;

static Lines lines_of(const Case *test) {
  int64_t count = test->shape[0] * test->shape[1] * test->shape[2];
  if (test->axis == GPUCC_ALL_AXES) {
    return (Lines){count, count, 1};
  }
  int axis = (test->axis + RANK) % RANK;
  return (Lines){count, test->shape[axis], place(test->shape, DENSE).strides[axis]};
}

static void scan_on_host(const Case *test, uint64_t *elements) {
  Lines lines = lines_of(test);
  Total *totals = calloc((size_t)lines.step, sizeof *totals);
  EXPECT(totals, "out of memory");
  for (size_t i = 0; i < (size_t)lines.count; i++) {
    Total *total = &totals[i % (size_t)lines.step];
    Total before = (int64_t)i / lines.step % lines.length == 0 ? total_of_nothing(test) : *total;
    *total = add(test, before, elements[i]);
    elements[i] = test->flags & GPUCC_SCAN_EXCLUSIVE ? before.bits : total->bits;
  }
  free(totals);
}

static void check(Case test) {
  if (test.type == GPUCC_DOUBLE && is_on_metal()) {
    return;
  }
  Lines lines = lines_of(&test);
  Placing from = place(test.shape, test.from);
  Placing to = place(test.shape, test.to);
  int64_t reach = from.reach > to.reach ? from.reach : to.reach;
  Memory input = make_memory(test.type, reach);
  Memory output = test.shares_memory ? input : make_memory(test.type, reach);
  for (int64_t i = 0; i < lines.count; i++) {
    put(&input, locate(&test, &from, i),
        test.elements ? test.elements[i]
                      : make_element(&test, i / lines.step % lines.length, lines.length));
  }
  send(&input);
  send(&output);
  gpucc_array array = view_of(&input, from.start, RANK, test.shape, from.strides);
  gpucc_array result = view_of(&output, to.start, RANK, test.shape, to.strides);
  OK(gpucc_array_scan(&result, &array, test.reduction, test.axis, test.flags, NULL));

  uint64_t *elements = calloc((size_t)lines.count + 1, sizeof *elements);
  EXPECT(elements, "out of memory");
  for (int64_t i = 0; i < lines.count; i++) {
    elements[i] = get(&input, locate(&test, &from, i));
  }
  scan_on_host(&test, elements);
  for (int64_t i = 0; i < lines.count; i++) {
    put(&output, locate(&test, &to, i), elements[i]);
  }
  free(elements);
  char name[200];
  snprintf(name, sizeof name,
           "reduction %d, flags %u, axis %d of (%" PRId64 ", %" PRId64 ", %" PRId64
           "), layouts %d to %d, pose %s",
           test.reduction, test.flags, test.axis, test.shape[0], test.shape[1], test.shape[2],
           test.from, test.to, pose ? pose : "none");
  compare_and_free(&output, name);
  if (!test.shares_memory) {
    compare_and_free(&input, name);
  }
}

static int64_t tile_length(gpucc_type type) {
  int run = strcmp(device_info()->backend, "cuda") == 0 ? SCAN_LONG_RUN : SCAN_SHORT_RUN;
  return (int64_t)SCAN_THREADS * run * SCAN_VECTOR_BYTES / (int64_t)gpucc_type_size(type);
}

static void test_types(bool is_slow) {
  for (gpucc_type type = GPUCC_INT8; type <= GPUCC_DOUBLE; type++) {
    int64_t tile = tile_length(type);
    for (gpucc_reduction reduction = GPUCC_SUM; reduction <= GPUCC_MAX; reduction++) {
      for (unsigned flags = 0; flags <= GPUCC_SCAN_EXCLUSIVE; flags++) {
        if (!is_slow || flags == (type + reduction) % 2) {
          check((Case){type, reduction, flags, {1, 2, tile + 77}, .axis = 2});
          check((Case){type, reduction, flags, {2, 1100, 9}, .axis = 1});
        }
      }
    }
  }
}

// Every pair of edges is a row. Two NaNs are left out, since either may win.
static void test_edges(void) {
  for (gpucc_type type = GPUCC_INT8; type <= GPUCC_DOUBLE; type++) {
    uint64_t pairs[EDGE_COUNT * EDGE_COUNT][2];
    for (unsigned i = 0; i < LENGTH(pairs); i++) {
      pairs[i][0] = edge_element(type, i / EDGE_COUNT);
      pairs[i][1] = edge_element(type, i % EDGE_COUNT);
      pairs[i][1] = is_nan(type, pairs[i][0]) && is_nan(type, pairs[i][1]) ? 0 : pairs[i][1];
    }
    check((Case){type, GPUCC_MIN, 0, {1, LENGTH(pairs), 2}, .axis = -1, .elements = pairs[0]});
    check((Case){type, GPUCC_MAX, 0, {1, LENGTH(pairs), 2}, .axis = -1, .elements = pairs[0]});
  }
}

// Rows that end inside, and at the end of, a vector, a thread's run, a warp's runs and a tile.
static void test_row_lengths(bool is_slow) {
  int64_t tile = tile_length(GPUCC_INT32);
  int64_t run = tile / SCAN_THREADS;
  const int64_t lengths[] = {1,        2,    3,        7,    run - 1,  run,      run + 1,     1001,
                             32 * run, 4000, tile - 1, tile, tile + 1, 2 * tile, 3 * tile + 5};
  for (size_t i = 0; i < LENGTH(lengths); i++) {
    int64_t rows = (is_slow ? 2 : 40) * tile / lengths[i] + 2;
    check((Case){GPUCC_INT32, GPUCC_SUM, i % 2, {1, rows, lengths[i]}, .axis = 2});
  }
  check((Case){GPUCC_UINT8, GPUCC_SUM, 0, {3, 7, 2001}, .axis = 2});
  check((Case){GPUCC_INT16, GPUCC_MAX, 0, {99, 101, 3}, .axis = 2});
}

// Rows that start inside and at the end of a node of the tiles' tree, of each level.
static void test_long_lines(bool is_slow) {
  int64_t tile = tile_length(GPUCC_INT64);
  check((Case){GPUCC_INT64, GPUCC_SUM, 0, {1, 2, 34 * tile + 3}, .axis = 2});
  if (is_slow) {
    return;
  }
  check((Case){GPUCC_INT64, GPUCC_SUM, 1, {1, 3, 32 * tile}, .axis = 2});
  check((Case){GPUCC_UINT64, GPUCC_SUM, 0, {1, 2, 1060 * tile + 1}, .axis = 2});
  check((Case){GPUCC_FLOAT, GPUCC_MIN, 1, {3, 5, 70001}, .axis = GPUCC_ALL_AXES});
  check((Case){GPUCC_HALF, GPUCC_SUM, 0, {1, 300001, 3}, .axis = 1});
  check((Case){GPUCC_INT16, GPUCC_MAX, 0, {21, 7, 10007}, .axis = 0});
}

static void test_layouts(bool is_slow) {
  const int axes[] = {0, -2, 2, GPUCC_ALL_AXES};
  unsigned turn = 0;
  for (Layout from = DENSE; from < LAYOUTS; from++) {
    for (Layout to = DENSE; to < BROADCAST; to++) {
      for (unsigned i = 0; i < 2 * LENGTH(axes); i++) {
        if (!is_slow || turn++ % 7 == 0) {
          check((Case){i % 3 ? GPUCC_INT16 : GPUCC_FLOAT,
                       GPUCC_SUM,
                       i / 4,
                       {5, 19, 23},
                       axes[i / 2],
                       from,
                       to,
                       .shares_memory = i % 2});
        }
      }
    }
  }
  check(
      (Case){GPUCC_INT32, GPUCC_SUM, 0, {1, 1, 20001}, 2, SHIFTED, SHIFTED, .shares_memory = true});
}

static void test_smallest(void) {
  for (int axis = 0; axis < RANK; axis++) {
    check((Case){GPUCC_INT32, GPUCC_SUM, 0, {3, 0, 2}, .axis = axis});
    check((Case){GPUCC_FLOAT, GPUCC_MIN, axis % 2, {1, 1, 1}, .axis = axis});
  }
  gpucc_array single;
  int value = 7;
  OK(gpucc_array_create(&single, 0, GPUCC_INT32, 0, NULL));
  OK(gpucc_copy(single.data, &value, sizeof value));
  OK(gpucc_array_scan(&single, &single, GPUCC_SUM, GPUCC_ALL_AXES, GPUCC_SCAN_EXCLUSIVE, NULL));
  OK(gpucc_copy(&value, single.data, sizeof value));
  SAME(value, 0);
  OK(gpucc_array_free(&single));
}

// The sums of one element that is repeated go beyond what its own type holds.
static void check_wide_sums(gpucc_type type, uint64_t element, gpucc_type wide_type, double value) {
  enum { COUNT = 3000 };
  Memory input = make_memory(type, 0);
  Memory output = make_memory(wide_type, COUNT);
  put(&input, 0, element);
  send(&input);
  send(&output);
  gpucc_array array = view_of(&input, 0, GPUCC_SHAPE(COUNT), (int64_t[]){0});
  gpucc_array result = view_of(&output, 0, GPUCC_SHAPE(COUNT), (int64_t[]){1});
  OK(gpucc_array_scan(&result, &array, GPUCC_SUM, 0, 0, NULL));
  for (int i = 0; i < COUNT; i++) {
    double sum = value * (i + 1);
    put(&output, i, is_real(wide_type) ? bits_of_real(wide_type, sum) : (uint64_t)(int64_t)sum);
  }
  compare_and_free(&output, "wide sums");
  compare_and_free(&input, "the input of wide sums");
}

static void test_wide_sums(void) {
  check_wide_sums(GPUCC_INT8, 0x80, GPUCC_INT64, -128);
  check_wide_sums(GPUCC_UINT32, UINT32_MAX, GPUCC_UINT64, UINT32_MAX);
  check_wide_sums(GPUCC_HALF, bits_of_real(GPUCC_HALF, 33), GPUCC_FLOAT, 33);
}

// Sums that round are close to the true ones, and have the same bits each time.
static void test_rounding(bool is_slow) {
  int64_t count = is_slow ? 20000 : 3000000;
  Memory input = make_memory(GPUCC_FLOAT, count);
  for (int64_t i = 0; i <= count; i++) {
    put(&input, i, bits_of_real(GPUCC_FLOAT, (random_bits() + 1.0) / 0x1p32));
  }
  send(&input);
  Memory first = make_memory(GPUCC_FLOAT, count);
  OK(gpucc_array_scan(&first.array, &input.array, GPUCC_SUM, 0, 0, NULL));
  OK(gpucc_copy(first.model, first.array.data, bytes_in(&first)));
  double sum = 0;
  for (int64_t i = 0; i <= count; i++) {
    sum += real_of(GPUCC_FLOAT, get(&input, i));
    double got = real_of(GPUCC_FLOAT, get(&first, i));
    EXPECT(fabs(got - sum) <= 1e-5 * sum, "sum %" PRId64 " is %.9g, not %.9g", i, got, sum);
  }
  for (int run = 0; run < (is_slow ? 1 : 5); run++) {
    Memory again = make_memory(GPUCC_FLOAT, count);
    memcpy(again.model, first.model, bytes_in(&first));
    OK(gpucc_array_scan(&again.array, &input.array, GPUCC_SUM, 0, 0, NULL));
    compare_and_free(&again, "a repeated sum");
  }
  compare_and_free(&first, "the first sum");
  compare_and_free(&input, "the input of sums");
}

static void test_all(bool is_slow) {
  test_smallest();
  test_types(is_slow);
  test_edges();
  test_row_lengths(is_slow);
  test_long_lines(is_slow);
  test_layouts(is_slow);
  test_wide_sums();
  test_rounding(is_slow);
}

int main(int argc, char **argv) {
  in_each_pose(argc, argv, test_all);
}
