// For the array library's tests: an array with a twin on the host, on which a test does in plain C
// what it expects the library to do. Comparing all of their memory also shows a stray store.
#ifndef TESTS_ARRAY_MIRROR_H
#define TESTS_ARRAY_MIRROR_H

#include "tests/run/harness.h"

#include <gpucc/array.h>
#include <gpucc/narrow.inc>

#include <math.h>

#define EACH_TYPE(type) for (gpucc_type type = GPUCC_INT8; type <= GPUCC_DOUBLE; type++)
#define REFUSED(call, ...) FAILS(call, GPUCC_ERROR_INVALID_VALUE, __VA_ARGS__)

typedef gpucc_status (*Reduction)(const gpucc_array *, const gpucc_array *, int, gpucc_stream);

// ---- Elements. A long double holds those of every type exactly ----

static inline bool is_real(gpucc_type type) {
  return type >= GPUCC_HALF;
}

static inline bool has_sign(gpucc_type type) {
  return is_real(type) || gpucc_type_name(type)[0] == 'i';
}

static inline bool computes_with(gpucc_type type) {
  return type != GPUCC_DOUBLE || !is_on_metal();
}

static inline long double largest_integer(gpucc_type type) {
  return ldexpl(1, 8 * (int)gpucc_type_size(type) - has_sign(type)) - 1;
}

static inline long double least_integer(gpucc_type type) {
  return has_sign(type) ? -largest_integer(type) - 1 : 0;
}

static inline long double value_of(const void *element, gpucc_type type) {
  union {
    uint64_t bits;
    float single;
    double real;
  } raw = {0};
  size_t size = gpucc_type_size(type);
  memcpy(&raw, element, size);
  switch (type) {
  case GPUCC_HALF:
    return gpucc_widen_half((uint16_t)raw.bits);
  case GPUCC_BFLOAT16:
    return gpucc_widen_bfloat16((uint16_t)raw.bits);
  case GPUCC_FLOAT:
    return raw.single;
  case GPUCC_DOUBLE:
    return raw.real;
  default:
    break;
  }
  int padding = 64 - 8 * (int)size;
  return has_sign(type) ? (long double)((int64_t)(raw.bits << padding) >> padding)
                        : (long double)raw.bits;
}

static inline uint64_t wrapped(long double whole) {
  return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

// An integer wraps round, and a float is rounded.
static inline void set_value(void *element, gpucc_type type, long double value) {
  union {
    uint64_t bits;
    float single;
    double real;
  } raw = {0};
  if (type == GPUCC_HALF || type == GPUCC_BFLOAT16) {
    // Rounding to a double must not make a tie.
    double near = (double)value;
    near = near != value && (float)near == near ? nexttoward(near, value) : near;
    raw.bits = gpucc_narrow_to_16_bits(near, type == GPUCC_HALF ? GPUCC_HALF_FRACTION_BITS
                                                                : GPUCC_BFLOAT16_FRACTION_BITS);
  } else if (type == GPUCC_FLOAT) {
    raw.single = (float)value;
  } else if (type == GPUCC_DOUBLE) {
    raw.real = (double)value;
  } else {
    raw.bits = wrapped(value);
  }
  memcpy(element, &raw, gpucc_type_size(type));
}

static inline long double rounded(long double value, gpucc_type type) {
  uint64_t element = 0;
  set_value(&element, type, value);
  return value_of(&element, type);
}

// Zeros differ by their signs, and NaNs do not differ.
static inline bool is_identical(long double first, long double second) {
  return isnan(first) ? isnan(second) : first == second && !signbit(first) == !signbit(second);
}

// Apple's GPUs flush these, also where a 16-bit type is computed in float.
static inline bool may_be_flushed(long double value) {
  return may_flush((double)value);
}

// ---- Mirrors ----

typedef struct {
  gpucc_array whole;
  gpucc_array view; // at first the whole
  unsigned char *host;
  size_t bytes;
} Mirror;

static inline int64_t random_below(int64_t limit) {
  return random_bits() % limit;
}

static inline void send(const Mirror *mirror) {
  OK(gpucc_copy(mirror->whole.data, mirror->host, mirror->bytes));
}

static inline void receive(const Mirror *mirror) {
  OK(gpucc_copy(mirror->host, mirror->whole.data, mirror->bytes));
}

// It starts with random bits on both sides.
static inline Mirror mirror_on(int device, gpucc_type type, int rank, const int64_t *shape) {
  Mirror mirror;
  OK(gpucc_array_create(&mirror.whole, device, type, rank, shape));
  mirror.view = mirror.whole;
  mirror.bytes = (size_t)gpucc_array_count(&mirror.whole) * gpucc_type_size(type);
  mirror.host = malloc(mirror.bytes + 1);
  EXPECT(mirror.host, "out of memory");
  for (size_t byte = 0; byte < mirror.bytes; byte++) {
    mirror.host[byte] = (unsigned char)(random_bits() >> 24);
  }
  send(&mirror);
  return mirror;
}

static inline Mirror mirror_of(gpucc_type type, int rank, const int64_t *shape) {
  return mirror_on(0, type, rank, shape);
}

// A view of this shape that is dense, or else at random is offset, stepped, reversed or transposed.
static inline Mirror scattered_on(int device, gpucc_type type, int rank, const int64_t *shape) {
  static const int64_t STEPS[] = {1, 1, 1, 1, 1, -1, 2, -2};
  int order[GPUCC_ARRAY_MAX_RANK] = {0};
  int64_t steps[GPUCC_ARRAY_MAX_RANK] = {0};
  int64_t lengths[GPUCC_ARRAY_MAX_RANK] = {0};
  bool is_transposed = random_below(3) == 0;
  bool is_dense = random_below(3) == 0;
  for (int axis = 0; axis < rank; axis++) {
    int other = is_transposed ? (int)random_below(axis + 1) : axis;
    order[axis] = order[other];
    order[other] = axis;
  }
  for (int axis = 0; axis < rank; axis++) {
    steps[axis] = is_dense ? 1 : STEPS[random_below(LENGTH(STEPS))];
    lengths[order[axis]] = shape[axis] * labs(steps[axis]) + (!is_dense && random_below(3) == 0);
  }
  Mirror mirror = mirror_on(device, type, rank, lengths);
  OK(gpucc_array_transpose(&mirror.view, &mirror.view, order));
  for (int axis = 0; axis < rank; axis++) {
    int64_t slack = lengths[order[axis]] - shape[axis] * labs(steps[axis]);
    int64_t start = steps[axis] < 0 && shape[axis] > 0 ? lengths[order[axis]] - 1 : slack;
    OK(gpucc_array_slice(&mirror.view, &mirror.view, axis, start, shape[axis], steps[axis]));
  }
  return mirror;
}

static inline Mirror scattered(gpucc_type type, int rank, const int64_t *shape) {
  return scattered_on(0, type, rank, shape);
}

// A scattered array that can be broadcast to this shape, and mostly has just that.
static inline Mirror stretchable_on(int device, gpucc_type type, int rank, const int64_t *shape) {
  int dropped = random_below(4) == 0 ? (int)random_below(rank + 1) : 0;
  int64_t lengths[GPUCC_ARRAY_MAX_RANK] = {0};
  for (int axis = dropped; axis < rank; axis++) {
    lengths[axis - dropped] = random_below(6) == 0 ? 1 : shape[axis];
  }
  return scattered_on(device, type, rank - dropped, lengths);
}

// Lengths around those of a pack, with no more than `limit` elements. It gives the rank.
static inline int random_shape(int64_t *shape, int64_t limit) {
  static const int64_t LENGTHS[] = {1, 2, 2, 3, 3, 4, 5, 8, 15, 16, 17, 32, 48, 67, 300};
  int rank = (int)random_below(random_below(4) == 0 ? GPUCC_ARRAY_MAX_RANK + 1 : 4);
  for (int axis = 0; axis < rank; axis++) {
    int64_t length = LENGTHS[random_below(rank > 4 ? 4 : LENGTH(LENGTHS))];
    length = length > limit ? 1 : length;
    limit /= length;
    shape[axis] = random_below(60) == 0 ? 0 : length;
  }
  return rank;
}

// The host's element of the view, by its index in C's order in a shape to which it is broadcast.
static inline void *element_in(const Mirror *mirror, const gpucc_array *shaped, int64_t index) {
  const gpucc_array *view = &mirror->view;
  int64_t offset = 0;
  int added = shaped->rank - view->rank;
  EXPECT(added >= 0 && shaped->rank <= GPUCC_ARRAY_MAX_RANK, "a rank is wrong");
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    int64_t length = shaped->shape[added + axis];
    offset += index % length % view->shape[axis] * view->strides[axis];
    index /= length;
  }
  return mirror->host + ((char *)view->data - (char *)mirror->whole.data) +
         offset * (int64_t)gpucc_type_size(view->type);
}

static inline void *element(const Mirror *mirror, int64_t index) {
  return element_in(mirror, &mirror->view, index);
}

static inline long double value_at(const Mirror *mirror, int64_t index) {
  return value_of(element(mirror, index), mirror->view.type);
}

static inline void set_at(const Mirror *mirror, int64_t index, long double value) {
  set_value(element(mirror, index), mirror->view.type, value);
}

static inline int64_t count_of(const Mirror *mirror) {
  return gpucc_array_count(&mirror->view);
}

// Whole numbers under 100, whose sums and products are exact in any order.
static inline void set_small(const Mirror *mirror) {
  for (int64_t index = 0; index < count_of(mirror); index++) {
    set_at(mirror, index, random_below(100) - (has_sign(mirror->view.type) ? 50 : 0));
  }
  send(mirror);
}

static inline void describe(const gpucc_array *array) {
  fprintf(stderr, "%s, with the lengths and strides", gpucc_type_name(array->type));
  for (int axis = 0; axis < array->rank; axis++) {
    fprintf(stderr, " %ld:%ld", (long)array->shape[axis], (long)array->strides[axis]);
  }
  fprintf(stderr, "\n");
}

// The device must have what the host has.
#define AGREE(mirror) EXPECT(agrees(mirror), "%s is not as expected", #mirror)

static inline bool agrees(const Mirror *mirror) {
  gpucc_type type = mirror->whole.type;
  unsigned char *got = malloc(mirror->bytes + 1);
  EXPECT(got, "out of memory");
  OK(gpucc_copy(got, mirror->whole.data, mirror->bytes));
  bool is_same = true;
  bool has_same_bits = memcmp(got, mirror->host, mirror->bytes) == 0;
  for (size_t byte = 0; !has_same_bits && is_same && byte < mirror->bytes;
       byte += gpucc_type_size(type)) {
    long double wanted = value_of(mirror->host + byte, type);
    is_same = is_identical(value_of(got + byte, type), wanted);
    if (!is_same) {
      fprintf(stderr, "at byte %zu is %.21Lg, not %.21Lg, in ", byte, value_of(got + byte, type),
              wanted);
      describe(&mirror->view);
    }
  }
  free(got);
  return is_same;
}

static inline void discard(const Mirror *mirror) {
  OK(gpucc_array_free(&mirror->whole));
  free(mirror->host);
}

// ---- Values at the edges ----

enum { EDGES = 40 };

// Those that the type lacks wrap round, or are rounded.
static inline long double edge_value(gpucc_type type, int number) {
  static const long double SPECIAL[] = {-0.0L, NAN,   -NAN,  INFINITY,  -INFINITY,
                                        0.5L,  -2.5L, 1e-6L, 0x1p-130L, 3e38L};
  static const long double WHOLE[EDGES] = {5,
                                           -5,
                                           6,
                                           10,
                                           -100,
                                           2049,
                                           2051,
                                           16777217,
                                           0x1p60L + 0x1p52L + 1,
                                           0x1p60L + 0x1p36L + 1,
                                           0,
                                           1,
                                           -1,
                                           2,
                                           -2,
                                           3,
                                           7,
                                           -7,
                                           127,
                                           128,
                                           -128,
                                           -129,
                                           255,
                                           256,
                                           32767,
                                           32768,
                                           -32768,
                                           65504,
                                           65535,
                                           65536,
                                           0x1p31L - 1,
                                           0x1p31L,
                                           -0x1p31L,
                                           0x1p32L - 1,
                                           0x1p32L,
                                           0x1p53L + 1,
                                           0x1p63L - 1,
                                           0x1p63L,
                                           -0x1p63L,
                                           0x1p64L - 1};
  bool is_special = is_real(type) && number < (int)LENGTH(SPECIAL);
  return rounded(is_special ? SPECIAL[number] : WHOLE[number], type);
}

#endif
