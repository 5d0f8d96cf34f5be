// Each type converts to each other by the stated rules, also at the edges of their ranges.
#include "tests/array/mirror.h"

static long double expected(long double value, gpucc_type from, gpucc_type to) {
  if (!is_real(from) || is_real(to)) {
    return value;
  }
  return isnan(value) ? 0 : fminl(fmaxl(truncl(value), least_integer(to)), largest_integer(to));
}

// The first elements are at the edges, and the others have random bits.
static void test_pair(gpucc_type from, gpucc_type to) {
  Mirror source = scattered(from, GPUCC_SHAPE(5, 48));
  Mirror target = scattered(to, GPUCC_SHAPE(5, 48));
  for (int index = 0; index < count_of(&source); index++) {
    long double value = index < EDGES ? edge_value(from, index) : value_at(&source, index);
    set_at(&source, index, may_be_flushed(value) ? 1 : value);
    set_at(&target, index, expected(value_at(&source, index), from, to));
  }
  send(&source);
  gpucc_status status = gpucc_array_convert(&target.view, &source.view, NULL);
  if (from == to || (computes_with(from) && computes_with(to))) {
    OK(status);
    EXPECT(agrees(&target), "the conversion from %s is wrong", gpucc_type_name(from));
  } else {
    FAILS(status, GPUCC_ERROR_UNSUPPORTED, "cannot compute with double");
  }
  discard(&source);
  discard(&target);
}

// Wider elements that start at the same address would overwrite what is still to be read.
static void test_in_place(void) {
  enum { COUNT = 20000 };
  Mirror wide = mirror_of(GPUCC_INT32, GPUCC_SHAPE(COUNT));
  gpucc_array narrow = wide.view;
  narrow.type = GPUCC_INT8;
  OK(gpucc_array_convert(&wide.view, &narrow, NULL));
  for (int index = COUNT - 1; index >= 0; index--) {
    set_at(&wide, index, value_of(wide.host + index, GPUCC_INT8));
  }
  AGREE(&wide);
  discard(&wide);
}

static void test_number(void) {
  Mirror array = mirror_of(GPUCC_HALF, GPUCC_SHAPE(5));
  OK(gpucc_array_convert(&array.view, GPUCC_NUMBER(0.1), NULL));
  for (int index = 0; index < count_of(&array); index++) {
    set_at(&array, index, 0.1);
  }
  AGREE(&array);
  discard(&array);
}

int main(void) {
  EACH_TYPE(from) {
    EACH_TYPE(to) {
      test_pair(from, to);
    }
  }
  test_in_place();
  test_number();
}
