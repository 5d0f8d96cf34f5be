// For the tests of scans and sorts: elements as plain C sees them, memory with a model of it on the
// host, and a device that poses as a GPU.
#ifndef TESTS_ARRAY_ORDERING_H
#define TESTS_ARRAY_ORDERING_H

#include "tests/run/harness.h"

#include <gpucc/array.h>

#include <inttypes.h>
#include <math.h>

// ---- Elements, as their bits ----

static inline int bits_in(gpucc_type type) {
  return 8 * (int)gpucc_type_size(type);
}

static inline uint64_t cut_to(gpucc_type type, uint64_t bits) {
  return bits & UINT64_MAX >> (64 - bits_in(type));
}

static inline bool is_real(gpucc_type type) {
  return type >= GPUCC_HALF;
}

static inline bool is_unsigned(gpucc_type type) {
  return type == GPUCC_UINT8 || type == GPUCC_UINT16 || type == GPUCC_UINT32 ||
         type == GPUCC_UINT64;
}

static inline int fraction_bits_in(gpucc_type type) {
  static const int bits[] = {
      [GPUCC_HALF] = 10, [GPUCC_BFLOAT16] = 7, [GPUCC_FLOAT] = 23, [GPUCC_DOUBLE] = 52};
  return bits[type];
}

static inline uint64_t sign_bit(gpucc_type type) {
  return cut_to(type, UINT64_MAX) / 2 + 1;
}

static inline uint64_t infinity_bits(gpucc_type type) {
  return sign_bit(type) - ((uint64_t)1 << fraction_bits_in(type));
}

static inline int exponent_bias(gpucc_type type) {
  return (int)(infinity_bits(type) >> fraction_bits_in(type)) / 2;
}

static inline bool is_nan(gpucc_type type, uint64_t bits) {
  return is_real(type) && (bits & ~sign_bit(type)) > infinity_bits(type);
}

// By IEEE 754's definition of the formats.
static inline double real_of(gpucc_type type, uint64_t bits) {
  int places = fraction_bits_in(type);
  uint64_t unit = (uint64_t)1 << places;
  uint64_t size = bits & ~sign_bit(type);
  int exponent = (int)(size >> places);
  double value = is_nan(type, bits) ? NAN : INFINITY;
  if (size < infinity_bits(type)) {
    value = ldexp((double)(size % unit + (exponent ? unit : 0)),
                  (exponent ? exponent : 1) - exponent_bias(type) - places);
  }
  return bits & sign_bit(type) ? -value : value;
}

// Rounds to the nearest. The value must be 0 or not subnormal.
static inline uint64_t bits_of_real(gpucc_type type, double value) {
  int places = fraction_bits_in(type);
  int exponent = 0;
  uint64_t size = (uint64_t)nearbyint(ldexp(frexp(fabs(value), &exponent), places + 1));
  size += size ? (uint64_t)(exponent + exponent_bias(type) - 2) << places : 0;
  return (size < infinity_bits(type) ? size : infinity_bits(type)) |
         (signbit(value) ? sign_bit(type) : 0);
}

#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

// The order of two elements that are not NaNs, with -0 before +0.
static inline int compare_numbers(gpucc_type type, uint64_t first, uint64_t second) {
  if (is_real(type)) {
    double x = real_of(type, first);
    double y = real_of(type, second);
    return x != y ? ORDER(x, y) : ORDER(!signbit(x), !signbit(y));
  }
  int spare = 64 - bits_in(type);
  return is_unsigned(type) ? ORDER(first, second)
                           : ORDER((int64_t)(first << spare), (int64_t)(second << spare));
}

static inline uint64_t random_element(gpucc_type type) {
  uint64_t high = random_bits();
  return cut_to(type, high << 32 | random_bits());
}

// The zeros, ones, ends, infinities and NaNs of a type, and their neighbours.
enum { EDGE_COUNT = 16 };
static inline uint64_t edge_element(gpucc_type type, unsigned index) {
  uint64_t top = is_real(type) ? infinity_bits(type) : sign_bit(type) / 2;
  uint64_t sizes[EDGE_COUNT / 2] = {
      0, 1, 2, top - 1, top, top + 1, sign_bit(type) - 2, sign_bit(type) - 1};
  return sizes[index / 2] | (index % 2 ? sign_bit(type) : 0);
}

// ---- Memory ----

// Every element is compared at the end, so a store outside a result is noticed too.
typedef struct {
  gpucc_array array;
  unsigned char *model;
} Memory;

static inline size_t bytes_in(const Memory *memory) {
  return (size_t)memory->array.shape[0] * gpucc_type_size(memory->array.type);
}

static inline Memory make_memory(gpucc_type type, int64_t count) {
  Memory memory;
  OK(gpucc_array_create(&memory.array, 0, type, GPUCC_SHAPE(count + 1)));
  memory.model = malloc(bytes_in(&memory));
  EXPECT(memory.model, "out of memory");
  memset(memory.model, 0xa5, bytes_in(&memory));
  return memory;
}

static inline uint64_t get(const Memory *memory, int64_t place) {
  size_t size = gpucc_type_size(memory->array.type);
  uint64_t bits = 0;
  memcpy(&bits, memory->model + (size_t)place * size, size);
  return bits;
}

static inline void put(const Memory *memory, int64_t place, uint64_t bits) {
  size_t size = gpucc_type_size(memory->array.type);
  memcpy(memory->model + (size_t)place * size, &bits, size);
}

static inline void send(const Memory *memory) {
  OK(gpucc_copy(memory->array.data, memory->model, bytes_in(memory)));
}

static inline void compare_and_free(const Memory *memory, const char *name) {
  gpucc_type type = memory->array.type;
  Memory got = {memory->array, malloc(bytes_in(memory))};
  EXPECT(got.model, "out of memory");
  OK(gpucc_copy(got.model, got.array.data, bytes_in(memory)));
  bool is_same = memcmp(got.model, memory->model, bytes_in(memory)) == 0;
  for (int64_t i = 0; !is_same; i++) {
    EXPECT(get(&got, i) == get(memory, i),
           "%s: element %" PRId64 " of the %s memory has the bits %#" PRIx64 ", not %#" PRIx64,
           name, i, gpucc_type_name(type), get(&got, i), get(memory, i));
  }
  free(got.model);
  free(memory->model);
  OK(gpucc_array_free(&memory->array));
}

static inline gpucc_array view_of(const Memory *memory, int64_t start, int rank,
                                  const int64_t *shape, const int64_t *strides) {
  gpucc_array view = memory->array;
  view.data = (char *)view.data + start * (int64_t)gpucc_type_size(view.type);
  view.rank = rank;
  memcpy(view.shape, shape, (size_t)rank * sizeof *shape);
  memcpy(view.strides, strides, (size_t)rank * sizeof *strides);
  return view;
}

// ---- Posing ----

// The library chooses its kernels by the kind of device. With a back end's name here, it takes the
// device for a GPU of that.
static const char *pose;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage,misc-definitions-in-headers)
gpucc_status __real_gpucc_get_device_info(int index, const gpucc_device_info **info);

gpucc_status __wrap_gpucc_get_device_info(int index, const gpucc_device_info **info) {
  static gpucc_device_info posed;
  gpucc_status status = __real_gpucc_get_device_info(index, info);
  if (status == GPUCC_OK && pose) {
    posed = **info;
    posed.is_gpu = 1;
    posed.backend = pose;
    *info = &posed;
  }
  return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage,misc-definitions-in-headers)

// Runs the tests as the device is, and as a GPU where it has the kernels for one. A program with
// checked kernels gets its pose as an argument. That and the stand-in for Metal are slow.
static inline void in_each_pose(int argc, char **argv, void (*test)(bool is_slow)) {
  pose = argc > 1 ? argv[1] : NULL;
  pose = pose && strcmp(pose, "cpu") == 0 ? NULL : pose;
  test(argc > 1 || is_on_metal());
  if (is_on_opencl() && !device_info()->is_gpu) {
    pose = "opencl";
    test(true);
  }
  OK(gpucc_sync());
}

#endif
