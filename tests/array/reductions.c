// Sums, extremes and their indices agree with loops on the host, for every way of sharing the work.
#include "tests/array/mirror.h"

typedef enum { SUM, MIN, MAX, ARGMIN, ARGMAX, KINDS } Kind;
static const Reduction CALLS[KINDS] = {gpucc_array_sum, gpucc_array_min, gpucc_array_max,
                                       gpucc_array_argmin, gpucc_array_argmax};

static gpucc_type result_type(Kind kind, gpucc_type type) {
  if (kind != SUM || type == GPUCC_DOUBLE || random_below(3) == 0) {
    return kind >= ARGMIN ? GPUCC_INT64 : type;
  }
  gpucc_type integer = has_sign(type) ? GPUCC_INT64 : GPUCC_UINT64;
  return is_real(type) ? GPUCC_FLOAT : integer;
}

static bool beats(Kind kind, long double later, long double best) {
  if (isnan(later) || isnan(best)) {
    return !isnan(best);
  }
  bool is_less = later < best || (later == best && signbit(later));
  return !is_identical(later, best) && is_less == (kind == MIN || kind == ARGMIN);
}

static long double expected(Kind kind, gpucc_type type, const long double *values, int64_t count,
                            int64_t step) {
  long double sum = 0;
  int64_t best = 0;
  for (int64_t index = 0; index < count; index++) {
    long double value = values[index * step];
    if (kind == SUM) {
      sum = is_real(type) ? sum + value : wrapped(sum) + wrapped(value);
    } else if (beats(kind, value, values[best * step])) {
      best = index;
    }
  }
  if (kind == SUM) {
    return sum;
  }
  return kind >= ARGMIN ? best : values[best * step];
}

// In C's order the array is `outer` by `length` by `inner`, and the middle one is reduced.
static void check(Kind kind, const Mirror *array, const long double *values, int axis) {
  const gpucc_array *view = &array->view;
  bool keeps_axis = random_below(2);
  int64_t shape[GPUCC_ARRAY_MAX_RANK] = {0};
  int rank = 0;
  int64_t length = 1;
  int64_t inner = 1;
  for (int next = 0; next < view->rank; next++) {
    bool is_reduced = axis == GPUCC_ALL_AXES || axis == next;
    length *= is_reduced ? view->shape[next] : 1;
    inner *= !is_reduced && next > axis ? view->shape[next] : 1;
    if (!is_reduced || keeps_axis) {
      shape[rank++] = is_reduced ? 1 : view->shape[next];
    }
  }
  Mirror result = scattered(result_type(kind, view->type), rank, shape);
  int named_axis = axis >= 0 && random_below(2) ? axis - view->rank : axis;
  gpucc_status status = CALLS[kind](&result.view, view, named_axis, NULL);
  if (length == 0 && kind != SUM) {
    REFUSED(status, "leaves no element to choose");
  } else {
    OK(status);
    for (int64_t output = 0; output < count_of(&result); output++) {
      const long double *first = values + output / inner * length * inner + output % inner;
      set_at(&result, output, expected(kind, view->type, first, length, inner));
    }
  }
  if (!agrees(&result)) {
    describe(view);
    EXPECT(false, "reduction %d along axis %d of that is wrong", kind, axis);
  }
  discard(&result);
}

static void check_axes(Kind first, Kind last, const Mirror *array) {
  long double *values = calloc((size_t)count_of(array) + 1, sizeof *values);
  EXPECT(values, "out of memory");
  for (int64_t index = 0; index < count_of(array); index++) {
    values[index] = value_at(array, index);
  }
  for (Kind kind = first; kind <= last; kind++) {
    check(kind, array, values, GPUCC_ALL_AXES);
    for (int axis = 0; axis < array->view.rank; axis++) {
      check(kind, array, values, axis);
    }
  }
  free(values);
}

// Small numbers have many ties, and exact sums.
static void test_shape(gpucc_type type, Kind first, Kind last, Mirror array) {
  if (!is_real(type)) {
    check_axes(first, last, &array);
  }
  set_small(&array);
  check_axes(computes_with(type) ? first : MIN, last, &array);
  discard(&array);
}

static void test_edges(gpucc_type type) {
  Mirror triples = mirror_of(type, GPUCC_SHAPE((int64_t)EDGES * EDGES, 3));
  for (int64_t pair = 0; pair < (int64_t)EDGES * EDGES; pair++) {
    set_at(&triples, 3 * pair, edge_value(type, (int)(pair / EDGES)));
    set_at(&triples, 3 * pair + 1, edge_value(type, (int)(pair % EDGES)));
    set_at(&triples, 3 * pair + 2, value_at(&triples, 3 * pair));
  }
  send(&triples);
  check_axes(MIN, ARGMAX, &triples);
  discard(&triples);
}

// With random bits, NaNs of either sign and any payload come up.
static void test_random_bits(gpucc_type type) {
  Mirror array = mirror_of(type, GPUCC_SHAPE(64, 96));
  check_axes(MIN, ARGMAX, &array);
  discard(&array);
}

// No element beats what a search starts from.
static void test_all_equal(gpucc_type type) {
  Mirror array = mirror_of(type, GPUCC_SHAPE(3, 70));
  for (int64_t index = 0; index < count_of(&array); index++) {
    set_at(&array, index, is_real(type) ? -INFINITY : least_integer(type));
  }
  send(&array);
  check_axes(MIN, ARGMAX, &array);
  discard(&array);
}

// One loop in float would stop at 2^24, and lose digits long before.
static void test_rounding(void) {
  enum { COUNT = 1 << 18 };
  Mirror array = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(COUNT + 1));
  Mirror sums = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(3));
  long double exact = 0;
  for (int index = 0; index < COUNT; index++) {
    set_at(&array, index, random_bits() * 0x1p-32L);
    exact += value_at(&array, index);
  }
  for (int run = 0; run < 3; run++) {
    gpucc_array sum;
    gpucc_array part;
    if (run == 2) {
      memmove(array.host + sizeof(float), array.host, COUNT * sizeof(float));
    }
    send(&array);
    OK(gpucc_array_slice(&part, &array.view, 0, run == 2, COUNT, 1));
    OK(gpucc_array_select(&sum, &sums.view, 0, run));
    OK(gpucc_array_sum(&sum, &part, 0, NULL));
  }
  receive(&sums);
  EXPECT(fabsl(value_at(&sums, 0) / exact - 1) < 0x1p-22L, "the sum is %Lf, not %Lf",
         value_at(&sums, 0), exact);
  SAME(value_at(&sums, 1), value_at(&sums, 0));
  SAME(value_at(&sums, 2), value_at(&sums, 0));
  discard(&array);
  discard(&sums);
}

static void test_result_inside(void) {
  enum { SIDE = 300 };
  Mirror square = mirror_of(GPUCC_UINT32, GPUCC_SHAPE(SIDE, SIDE));
  gpucc_array last_row;
  uint32_t sums[SIDE] = {0};
  OK(gpucc_array_select(&last_row, &square.view, 0, SIDE - 1));
  OK(gpucc_array_sum(&last_row, &square.view, 1, NULL));
  for (int index = 0; index < SIDE * SIDE; index++) {
    sums[index / SIDE] += (uint32_t)value_at(&square, index);
  }
  memcpy(square.host + square.bytes - sizeof sums, sums, sizeof sums);
  AGREE(&square);
  discard(&square);
}

int main(void) {
  EACH_TYPE(type) {
    test_edges(type);
    test_random_bits(type);
    test_all_equal(type);
    for (int round = 0; round < 4; round++) {
      int64_t shape[GPUCC_ARRAY_MAX_RANK];
      int rank = random_shape(shape, 5000);
      test_shape(type, SUM, ARGMAX, scattered(type, rank, shape));
    }
    test_shape(type, SUM, ARGMAX, mirror_of(type, GPUCC_SHAPE(40003)));
  }
  // Several passes, with the outputs adjacent and not, and axes that are short, empty or repeated.
  static const int64_t SHAPES[][3] = {{1, 3, 9001}, {9001, 1, 3}, {700, 50, 1}, {2, 4100, 4},
                                      {3, 0, 5},    {1, 1, 1},    {20, 33, 16}};
  for (size_t shape = 0; shape < LENGTH(SHAPES); shape++) {
    test_shape(GPUCC_FLOAT, SUM, SUM, mirror_of(GPUCC_FLOAT, 3, SHAPES[shape]));
    test_shape(GPUCC_INT8, ARGMAX, ARGMAX, scattered(GPUCC_INT8, 3, SHAPES[shape]));
  }
  if (is_on_cpu() || strcmp(device_info()->backend, "cuda") == 0) {
    // So many outputs that the teams shrink.
    test_shape(GPUCC_INT32, SUM, SUM, mirror_of(GPUCC_INT32, GPUCC_SHAPE(135000, 68)));
  }
  Mirror repeated = mirror_of(GPUCC_INT32, GPUCC_SHAPE(50, 1));
  OK(gpucc_array_broadcast(&repeated.view, &repeated.view, GPUCC_SHAPE(7, 50, 30)));
  check_axes(SUM, ARGMAX, &repeated);
  discard(&repeated);
  test_rounding();
  test_result_inside();
}
