// Element-wise arithmetic gives C's results for each type, and the stated ones where C has none.
#include "tests/array/mirror.h"

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, MINIMUM, MAXIMUM, OPERATORS } Operator;
typedef gpucc_status (*Binary)(const gpucc_array *, const gpucc_array *, const gpucc_array *,
                               gpucc_stream);
typedef gpucc_status (*Unary)(const gpucc_array *, const gpucc_array *, gpucc_stream);
static const Binary CALLS[OPERATORS] = {gpucc_array_add,      gpucc_array_subtract,
                                        gpucc_array_multiply, gpucc_array_divide,
                                        gpucc_array_minimum,  gpucc_array_maximum};

static long double extreme(Operator chosen, long double a, long double b) {
  if (isnan(a) || isnan(b)) {
    return NAN;
  }
  bool is_less = a < b || (a == b && signbit(a));
  return is_less == (chosen == MINIMUM) ? a : b;
}

static long double of_integers(Operator chosen, long double a, long double b) {
  const uint64_t results[] = {wrapped(a) + wrapped(b), wrapped(a) - wrapped(b),
                              wrapped(a) * wrapped(b),
                              b == 0 ? 0 : (uint64_t)((__int128)a / (__int128)b)};
  return results[chosen];
}

// A double has enough bits that rounding it again to a narrower type does no harm.
static long double expected(Operator chosen, gpucc_type type, long double a, long double b) {
  if (chosen >= MINIMUM) {
    return extreme(chosen, a, b);
  }
  const double results[] = {(double)a + (double)b, (double)a - (double)b, (double)a * (double)b,
                            (double)a / (double)b};
  return is_real(type) ? results[chosen] : of_integers(chosen, a, b);
}

static void check(Operator chosen, const Mirror *result, const Mirror *a, const Mirror *b) {
  gpucc_type type = result->view.type;
  OK(CALLS[chosen](&result->view, &a->view, &b->view, NULL));
  if (!keeps_subnormals() && a != result) {
    receive(result);
  }
  for (int64_t index = 0; index < count_of(result); index++) {
    long double x = value_of(element_in(a, &result->view, index), type);
    long double y = value_of(element_in(b, &result->view, index), type);
    long double wanted = expected(chosen, type, x, y);
    if (!may_be_flushed(x) && !may_be_flushed(y) && !may_be_flushed(wanted)) {
      set_at(result, index, wanted);
    }
  }
  EXPECT(agrees(result), "operator %d is wrong", chosen);
}

// A column against a row gives every pair.
static void test_edges(gpucc_type type) {
  enum { VALUES = EDGES + 24 };
  Mirror column = mirror_of(type, GPUCC_SHAPE(VALUES, 1));
  Mirror row = mirror_of(type, GPUCC_SHAPE(VALUES));
  Mirror result = mirror_of(type, GPUCC_SHAPE(VALUES, VALUES));
  for (int index = 0; index < EDGES; index++) {
    set_at(&column, index, edge_value(type, index));
    set_at(&row, index, edge_value(type, index));
  }
  send(&column);
  send(&row);
  for (Operator chosen = ADD; chosen < OPERATORS; chosen++) {
    check(chosen, &result, &column, &row);
  }
  discard(&column);
  discard(&row);
  discard(&result);
}

static uint64_t random_word(void) {
  uint64_t high = random_bits();
  return high << 32 | random_bits();
}

// GPUs divide 64 bits by estimates, which come nearest to failing at and just under a multiple.
static void test_long_quotients(gpucc_type type) {
  enum { BITS = 64, COUNT = BITS * BITS * 4 };
  Mirror dividends = mirror_of(type, GPUCC_SHAPE(COUNT));
  Mirror divisors = mirror_of(type, GPUCC_SHAPE(COUNT));
  Mirror result = mirror_of(type, GPUCC_SHAPE(COUNT));
  for (int index = 0; index < COUNT; index++) {
    uint64_t dividend = random_word() >> index % BITS;
    uint64_t divisor = random_word() >> index / BITS % BITS;
    uint64_t multiple = divisor > 0 ? dividend / divisor * divisor : dividend;
    set_at(&dividends, index, multiple - (uint64_t)(index < COUNT / 2));
    set_at(&divisors, index, divisor);
  }
  send(&dividends);
  send(&divisors);
  check(DIVIDE, &result, &dividends, &divisors);
  discard(&dividends);
  discard(&divisors);
  discard(&result);
}

// The short types divide through floats, which comes nearest to failing for large dividends.
static void test_quotients(gpucc_type type) {
  enum { DIVISORS = 256, DIVIDENDS = 256 };
  Mirror dividends = mirror_of(type, GPUCC_SHAPE(DIVIDENDS, 1));
  Mirror divisors = mirror_of(type, GPUCC_SHAPE(DIVISORS));
  Mirror result = mirror_of(type, GPUCC_SHAPE(DIVIDENDS, DIVISORS));
  for (int index = 0; index < DIVISORS; index++) {
    set_at(&dividends, index, largest_integer(type) - index);
    set_at(&divisors, index, index - 20);
  }
  send(&dividends);
  send(&divisors);
  check(DIVIDE, &result, &dividends, &divisors);
  discard(&dividends);
  discard(&divisors);
  discard(&result);
}

static void test_layouts(gpucc_type type) {
  int64_t shape[GPUCC_ARRAY_MAX_RANK];
  int rank = random_shape(shape, 2000);
  Mirror result = scattered(type, rank, shape);
  Mirror a = stretchable_on(0, type, rank, shape);
  Mirror b = stretchable_on(0, type, rank, shape);
  set_small(&a);
  set_small(&b);
  check(SUBTRACT, &result, &a, &b);
  check(ADD, &result, &result, &b);
  discard(&result);
  discard(&a);
  discard(&b);
}

static void test_signs_and_numbers(gpucc_type type) {
  Mirror a = mirror_of(type, GPUCC_SHAPE(EDGES));
  Mirror result = mirror_of(type, GPUCC_SHAPE(4, EDGES));
  for (int index = 0; index < EDGES; index++) {
    long double x = may_be_flushed(edge_value(type, index)) ? 1 : edge_value(type, index);
    set_at(&a, index, x);
    set_at(&result, index, is_real(type) ? -x : of_integers(SUBTRACT, 0, x));
    set_at(&result, EDGES + index, fabsl(x));
    set_at(&result, 2 * EDGES + index, expected(SUBTRACT, type, 100, x));
    set_at(&result, 3 * EDGES + index, expected(DIVIDE, type, x, 3));
  }
  send(&a);
  gpucc_array rows[4];
  for (int row = 0; row < 4; row++) {
    OK(gpucc_array_select(&rows[row], &result.view, 0, row));
  }
  OK(gpucc_array_negate(&rows[0], &a.view, NULL));
  OK(gpucc_array_abs(&rows[1], &a.view, NULL));
  OK(gpucc_array_subtract(&rows[2], GPUCC_NUMBER(100), &a.view, NULL));
  OK(gpucc_array_divide(&rows[3], &a.view, GPUCC_NUMBER(3.0), NULL));
  AGREE(&result);
  discard(&a);
  discard(&result);
}

static void test_function(gpucc_type type, Unary call, long double (*reference)(long double)) {
  static const long double ERRORS[] = {[GPUCC_HALF] = 0x1p-10L,
                                       [GPUCC_BFLOAT16] = 0x1p-7L,
                                       [GPUCC_FLOAT] = 0x1p-20L,
                                       [GPUCC_DOUBLE] = 0x1p-50L};
  Mirror a = mirror_of(type, GPUCC_SHAPE(101));
  Mirror result = mirror_of(type, GPUCC_SHAPE(101));
  for (int index = 0; index < count_of(&a); index++) {
    set_at(&a, index, (index - 20) / 10.0L);
  }
  send(&a);
  OK(call(&result.view, &a.view, NULL));
  receive(&result);
  for (int index = 0; index < count_of(&a); index++) {
    long double wanted = reference(value_at(&a, index));
    long double got = value_at(&result, index);
    EXPECT(is_identical(got, wanted) ||
               (isfinite(wanted) && fabsl(got - wanted) <= fabsl(wanted) * ERRORS[type]),
           "%s gives %Lg, not %Lg", gpucc_type_name(type), got, wanted);
  }
  discard(&a);
  discard(&result);
}

static void test_refused_double(void) {
  Mirror array = mirror_of(GPUCC_DOUBLE, GPUCC_SHAPE(3));
  FAILS(gpucc_array_add(&array.view, &array.view, &array.view, NULL), GPUCC_ERROR_UNSUPPORTED,
        "gpucc_array_add: device 0", "cannot compute with double");
  AGREE(&array);
  discard(&array);
}

int main(void) {
  EACH_TYPE(type) {
    if (!computes_with(type)) {
      test_refused_double();
      continue;
    }
    test_edges(type);
    test_signs_and_numbers(type);
    for (int round = 0; round < 12; round++) {
      test_layouts(type);
    }
    if (is_real(type)) {
      test_function(type, gpucc_array_sqrt, sqrtl);
      test_function(type, gpucc_array_exp, expl);
      test_function(type, gpucc_array_log, logl);
    } else if (gpucc_type_size(type) <= 2) {
      test_quotients(type);
    } else if (gpucc_type_size(type) == sizeof(uint64_t)) {
      test_long_quotients(type);
    }
  }
}
