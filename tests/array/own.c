// A program's own maps and reductions get the broadcasting, strides and checks of the library's.
#include "own_kernels.h"
#include "tests/array/mirror.h"

static long double input_at(const Mirror *input, const Mirror *shaped, int64_t index) {
  return value_of(element_in(input, &shaped->view, index), input->view.type);
}

static void test_axpy(int rank, const int64_t *shape) {
  Mirror x = stretchable_on(0, GPUCC_FLOAT, rank, shape);
  Mirror y = scattered(GPUCC_FLOAT, rank, shape);
  set_small(&x);
  set_small(&y);
  OK(gpucc_array_map(GPUCC_OPERATION(axpy), &y.view,
                     GPUCC_INPUTS(GPUCC_NUMBER(2.5), &x.view, &y.view), NULL));
  for (int64_t index = 0; index < count_of(&y); index++) {
    set_at(&y, index, 2.5L * input_at(&x, &y, index) + value_at(&y, index));
  }
  AGREE(&y);
  discard(&x);
  discard(&y);
}

static void test_mixed(int rank, const int64_t *shape) {
  enum { INPUTS = 6, DIVISOR = 3 };
  static const gpucc_type TYPES[INPUTS] = {GPUCC_INT8,  GPUCC_UINT16, GPUCC_HALF,
                                           GPUCC_INT32, GPUCC_FLOAT,  GPUCC_INT64};
  Mirror result = scattered(GPUCC_INT64, rank, shape);
  Mirror inputs[INPUTS];
  const gpucc_array *views[INPUTS];
  for (int input = 0; input < INPUTS; input++) {
    inputs[input] = stretchable_on(0, TYPES[input], rank, shape);
    views[input] = &inputs[input].view;
    set_small(&inputs[input]);
  }
  for (int64_t index = 0; index < count_of(&inputs[DIVISOR]); index++) {
    set_at(&inputs[DIVISOR], index, 1 + random_below(50));
  }
  send(&inputs[DIVISOR]);
  OK(gpucc_array_map(GPUCC_OPERATION(mixed), &result.view, INPUTS, views, NULL));
  for (int64_t index = 0; index < count_of(&result); index++) {
    long double sum = 0;
    for (int input = 0; input < INPUTS; input++) {
      long double value = input_at(&inputs[input], &result, index);
      sum += input == DIVISOR ? truncl(1000 / value) : (input + 1) * value;
    }
    set_at(&result, index, sum);
  }
  AGREE(&result);
  discard(&result);
  for (int input = 0; input < INPUTS; input++) {
    discard(&inputs[input]);
  }
}

// A vector times a matrix, and the other way round.
static void test_dot(int64_t rows, int64_t columns, int axis) {
  Mirror matrix = scattered(GPUCC_FLOAT, GPUCC_SHAPE(rows, columns));
  Mirror vector = axis == 0 ? scattered(GPUCC_FLOAT, GPUCC_SHAPE(rows, 1))
                            : scattered(GPUCC_FLOAT, GPUCC_SHAPE(columns));
  Mirror result = scattered(GPUCC_FLOAT, GPUCC_SHAPE(axis == 0 ? columns : rows));
  set_small(&matrix);
  set_small(&vector);
  OK(gpucc_array_reduce(GPUCC_OPERATION(dot), &result.view,
                        GPUCC_INPUTS(&vector.view, &matrix.view), axis, NULL));
  for (int64_t output = 0; output < count_of(&result); output++) {
    long double sum = 0;
    for (int64_t term = 0; term < count_of(&vector); term++) {
      sum += value_at(&vector, term) *
             value_at(&matrix, axis == 0 ? term * columns + output : output * columns + term);
    }
    set_at(&result, output, sum);
  }
  AGREE(&result);
  discard(&matrix);
  discard(&vector);
  discard(&result);
}

static void test_index(int rank, const int64_t *shape) {
  enum { LIMIT = 120 };
  Mirror array = scattered(GPUCC_INT8, rank, shape);
  Mirror result = mirror_of(GPUCC_INT64, 0, NULL);
  OK(gpucc_array_reduce(GPUCC_OPERATION(first_above), &result.view,
                        GPUCC_INPUTS(&array.view, GPUCC_NUMBER(LIMIT)), GPUCC_ALL_AXES, NULL));
  set_at(&result, 0, INT64_MAX);
  for (int64_t index = count_of(&array) - 1; index >= 0; index--) {
    if (value_at(&array, index) > LIMIT) {
      set_at(&result, 0, index);
    }
  }
  AGREE(&result);
  discard(&array);
  discard(&result);
}

static void test_state(void) {
  Mirror array = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(50001));
  Mirror result = mirror_of(GPUCC_INT16, 0, NULL);
  set_small(&array);
  set_at(&array, 777, -1000);
  set_at(&array, 50000, 234);
  send(&array);
  OK(gpucc_array_reduce(GPUCC_OPERATION(spread), &result.view, GPUCC_INPUTS(&array.view), 0, NULL));
  set_at(&result, 0, 1234);
  AGREE(&result);
  OK(gpucc_array_reduce(GPUCC_OPERATION(spread), &result.view, GPUCC_INPUTS(GPUCC_NUMBER(5)),
                        GPUCC_ALL_AXES, NULL));
  set_at(&result, 0, 0);
  AGREE(&result);
  discard(&array);
  discard(&result);
}

static void test_refusals(void) {
  Mirror three = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(3));
  Mirror four = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(4));
  Mirror integers = mirror_of(GPUCC_INT32, GPUCC_SHAPE(3));
  const gpucc_array *x = &three.view;
  gpucc_array_operation map = GPUCC_OPERATION(axpy);
  gpucc_array_operation reduction = GPUCC_OPERATION(dot);
  REFUSED(gpucc_array_map(map, x, GPUCC_INPUTS(x, x), NULL),
          "gpucc_array_map: 'axpy' takes 3 inputs, and got 2");
  REFUSED(gpucc_array_map(map, x, 3, NULL, NULL), "'inputs' is null");
  REFUSED(gpucc_array_map(map, x, GPUCC_INPUTS(x, NULL, x), NULL), "'inputs[1]' is null");
  REFUSED(gpucc_array_map(map, x, GPUCC_INPUTS(x, x, &integers.view), NULL),
          "'inputs[2]' has the type int32, where 'axpy' declares float");
  REFUSED(gpucc_array_map(map, &integers.view, GPUCC_INPUTS(x, x, x), NULL),
          "'result' has the type int32");
  REFUSED(gpucc_array_map(map, x, GPUCC_INPUTS(x, &four.view, x), NULL),
          "'inputs[1]' has the shape (4)", "(3)");
  REFUSED(gpucc_array_map(reduction, x, GPUCC_INPUTS(x, x), NULL), "'dot' is a reduction");
  REFUSED(gpucc_array_map((gpucc_array_operation){0}, x, GPUCC_INPUTS(x), NULL),
          "not from GPUCC_OPERATION");
  REFUSED(gpucc_array_reduce(map, x, GPUCC_INPUTS(x, x, x), 0, NULL), "'axpy' is a map");
  REFUSED(gpucc_array_reduce(reduction, x, GPUCC_INPUTS(x, &four.view), 0, NULL),
          "'inputs[1]' has the shape (4)", "(3)");
  AGREE(&three);
  discard(&three);
  discard(&four);
  discard(&integers);
}

int main(void) {
  for (int round = 0; round < 30; round++) {
    int64_t shape[GPUCC_ARRAY_MAX_RANK];
    int rank = random_shape(shape, 2000);
    test_axpy(rank, shape);
    test_mixed(rank, shape);
    test_index(rank, shape);
  }
  for (int axis = 0; axis < 2; axis++) {
    test_dot(5, 5000, axis);
    test_dot(5001, 7, axis);
    test_dot(128, 256, axis);
    test_dot(0, 4, axis);
  }
  test_state();
  test_refusals();
}
