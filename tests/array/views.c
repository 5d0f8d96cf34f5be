// Views describe the right elements, and memory lives just as long as its references.
#include "tests/array/mirror.h"

// ---- Views ----

static int64_t offset_of(const Mirror *mirror, int64_t index) {
  return ((unsigned char *)element(mirror, index) - mirror->host) /
         (int64_t)gpucc_type_size(mirror->view.type);
}

// The view must have these elements of the whole, as NumPy's of arange(24).reshape(2, 3, 4) does.
#define HOLDS(mirror, ...) expect_offsets(mirror, GPUCC_SHAPE(__VA_ARGS__))

static void expect_offsets(const Mirror *mirror, int count, const int64_t *offsets) {
  SAME(count_of(mirror), count);
  for (int index = 0; index < count; index++) {
    SAME(offset_of(mirror, index), offsets[index]);
  }
}

static void test_views(void) {
  Mirror cube = mirror_of(GPUCC_INT16, GPUCC_SHAPE(2, 3, 4));
  gpucc_array *view = &cube.view;
  OK(gpucc_array_slice(view, &cube.whole, -1, 3, 2, -2));
  HOLDS(&cube, 3, 1, 7, 5, 11, 9, 15, 13, 19, 17, 23, 21);
  OK(gpucc_array_select(view, view, 1, 2));
  HOLDS(&cube, 11, 9, 23, 21);
  OK(gpucc_array_transpose(view, view, NULL));
  HOLDS(&cube, 11, 23, 9, 21);
  OK(gpucc_array_slice(view, view, 1, 1, 1, INT64_MAX));
  OK(gpucc_array_broadcast(view, view, GPUCC_SHAPE(2, 2, 2)));
  HOLDS(&cube, 23, 23, 21, 21, 23, 23, 21, 21);
  OK(gpucc_array_transpose(view, &cube.whole, (const int[]){2, 0, -2}));
  OK(gpucc_array_select(view, view, 0, 1));
  HOLDS(&cube, 1, 5, 9, 13, 17, 21);
  OK(gpucc_array_slice(view, view, 0, 2, 0, 1));
  SAME(count_of(&cube), 0);
  OK(gpucc_array_reshape(view, view, GPUCC_SHAPE(5, 0)));
  discard(&cube);
}

// Whether any strides give the view's elements this shape. If so, one step on each axis shows them.
static bool can_reshape(const Mirror *mirror, int rank, const int64_t *shape) {
  Mirror guess = *mirror;
  guess.view.rank = rank;
  int64_t step = 1;
  for (int axis = rank - 1; axis >= 0; axis--) {
    guess.view.shape[axis] = shape[axis];
    guess.view.strides[axis] = shape[axis] > 1 ? offset_of(mirror, step) - offset_of(mirror, 0) : 0;
    step *= shape[axis];
  }
  for (int64_t index = 0; index < step; index++) {
    if (offset_of(&guess, index) != offset_of(mirror, index)) {
      return false;
    }
  }
  return true;
}

static void test_reshapes(void) {
  static const int64_t SHAPES[][4] = {{2, 3, 4, 2}, {6, 1, 8, 1},  {1, 1, 1, 48},
                                      {4, 3, 2, 2}, {2, 12, 1, 2}, {3, 2, 2, 4}};
  int refused = 0;
  for (int round = 0; round < 400; round++) {
    Mirror array = scattered(GPUCC_INT8, 4, SHAPES[random_below(LENGTH(SHAPES))]);
    Mirror reshaped = array;
    const int64_t *shape = SHAPES[random_below(LENGTH(SHAPES))];
    gpucc_status status = gpucc_array_reshape(&reshaped.view, &array.view, 4, shape);
    if (can_reshape(&array, 4, shape)) {
      OK(status);
    } else {
      REFUSED(status, "needs a copy");
      refused++;
    }
    for (int64_t index = 0; index < count_of(&array); index++) {
      SAME(offset_of(&reshaped, index), offset_of(&array, index));
    }
    discard(&array);
  }
  EXPECT(refused > 50 && refused < 350, "%d were refused", refused);
}

// ---- Lives ----

static void test_references(void) {
  gpucc_array array;
  gpucc_array row;
  gpucc_array successor;
  gpucc_pointer_info info;
  OK(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(3, 4)));
  OK(gpucc_array_select(&row, &array, 0, 1));
  OK(gpucc_array_retain(&row));
  OK(gpucc_array_free(&array));
  OK(gpucc_get_pointer_info(array.data, &info));
  SAME(info.bytes, 48);
  OK(gpucc_array_free(&row));
  OK(gpucc_get_pointer_info(array.data, &info));
  SAME(info.kind, GPUCC_MEMORY_UNKNOWN);

  OK(gpucc_array_create(&successor, 0, GPUCC_FLOAT, GPUCC_SHAPE(3, 4)));
  REFUSED(gpucc_array_fill(&row, GPUCC_NUMBER(1), NULL), "'array' has been freed");
  REFUSED(gpucc_array_retain(&row), "gpucc_array_retain: 'array' has been freed");
  REFUSED(gpucc_array_free(&array), "gpucc_array_free: 'array' has been freed");
  OK(gpucc_array_free(&successor));
  OK(gpucc_array_free(&(gpucc_array){0}));
  OK(gpucc_array_free(NULL));
}

static void count_release(void *releases) {
  ++*(int *)releases;
}

static void test_wrapping(void) {
  const int values[] = {1, 2, 3, 4, 5, 6};
  int *memory = UPLOAD(values);
  int releases = 0;
  gpucc_array array = {
      .data = memory + 5, .type = GPUCC_INT32, .rank = 1, .shape = {4}, .strides = {-2}};
  REFUSED(gpucc_array_wrap(&array, count_release, &releases), "outside its allocation of 24 bytes");
  array.shape[0] = 3;
  OK(gpucc_array_wrap(&array, count_release, &releases));
  int got[3];
  OK(gpucc_array_download(got, sizeof got, &array, NULL));
  SAME(100 * got[0] + 10 * got[1] + got[2], 642);
  OK(gpucc_array_retain(&array));
  OK(gpucc_array_free(&array));
  SAME(releases, 0);
  OK(gpucc_array_free(&array));
  SAME(releases, 1);
  OK(gpucc_free(memory));

  array.data = (void *)&values[5];
  if (is_on_opencl() || is_on_metal()) {
    REFUSED(gpucc_array_wrap(&array, NULL, NULL), "must first be given to gpucc_wrap");
  } else if (is_on_cpu()) {
    OK(gpucc_array_wrap(&array, NULL, NULL));
    OK(gpucc_array_get(got, GPUCC_INT32, &array, (const int64_t[]){2}, NULL));
    SAME(got[0], 2);
    OK(gpucc_array_free(&array));
  }
}

static void test_describing(void) {
  const int values[] = {1, 2, 3, 4, 5, 6};
  int *memory = UPLOAD(values);
  gpucc_array array;
  int got = 0;
  OK(gpucc_array_describe(&array, memory, 0, GPUCC_INT32, GPUCC_SHAPE(2, 3)));
  OK(gpucc_array_wrap(&array, NULL, NULL));
  OK(gpucc_array_get(&got, GPUCC_INT32, &array, (const int64_t[]){1, 1}, NULL));
  SAME(got, 5);
  OK(gpucc_array_free(&array));
  OK(gpucc_free(memory));
}

int main(void) {
  test_views();
  test_reshapes();
  test_references();
  test_wrapping();
  test_describing();
}
