// Pointers that a variant must not take for apart or aligned. The kernels give other results if it
// does, and the host computes the right ones with the same functions, on its own memory.
// FLAGS: --variants=apart,aligned,threads_4x1
#include <stddef.h>
#include <stdint.h>

enum { COUNT = 256, BLOCK = 32, ROOM = 3 * COUNT, ROUNDS = 3 };

// If the two are the same, each round must see the one before.
static inline void accumulate(int rounds, int *to, const int *from) {
  for (int round = 0; round < rounds; round++) {
    *to += *from + round;
  }
}

#ifdef __GPUCC__
#include "forcing.h"

typedef struct {
  char tag;
  struct {
    int *to;
  } inner;
  const int *from[2];
} Views;

typedef union {
  uintptr_t address;
  int *pointer;
} Either;

__device__ int variable[ROOM];

__global__ void add(int rounds, int *to, const int *from) {
  accumulate(rounds, &to[global_x()], &from[global_x()]);
}

__global__ void add_both(int rounds, int *to, const int *first, const int *second) {
  int i = global_x();
  accumulate(rounds, &to[i], &first[i]);
  accumulate(rounds, &to[i], second ? &second[i] : &first[i]);
}

__global__ void add_each_way(int rounds, int *first, int *second) {
  int i = global_x();
  accumulate(rounds, &first[i], &second[i]);
  accumulate(rounds, &second[i], &first[i]);
}

__global__ void add_shifted(int rounds, int *to, int shift, const int *from) {
  accumulate(rounds, &to[global_x() + shift], &from[global_x()]);
}

__global__ void add_views(int rounds, Views views, int which) {
  accumulate(rounds, &views.inner.to[global_x()], &views.from[which][global_x()]);
}

__global__ void add_to_loaded(int rounds, int *const *to, const int *from) {
  accumulate(rounds, &(*to)[global_x()], &from[global_x()]);
}

__global__ void add_from_loaded(int rounds, int *to, int *const *from) {
  accumulate(rounds, &to[global_x()], &(*from)[global_x()]);
}

__global__ void add_to_address(int rounds, uintptr_t to, const int *from) {
  const Either either = {to};
  accumulate(rounds, &either.pointer[global_x()], &from[global_x()]);
}

__global__ void add_to_union(int rounds, Either to, const int *from) {
  accumulate(rounds, &to.pointer[global_x()], &from[global_x()]);
}

// The only argument that reaches the data is never stored through under its own name.
__global__ void add_to_escaped(int rounds, int *from, int **places, int zero) {
  int i = global_x();
  places[i] = from;
  accumulate(rounds, &places[i + zero][i], &from[i]);
}

__global__ void add_to_variable(int rounds, const int *from) {
  accumulate(rounds, &variable[global_x()], &from[global_x()]);
}

__global__ void add_atomically(int *to, const int *from, int *out) {
  int i = global_x();
  int before = from[i];
  atomicAdd(&to[i], 1);
  out[i] = from[i] - before;
}

__global__ void compare_pointers(const int *first, const int *second, int *out) {
  out[global_x()] = first == second ? first[global_x()] : -second[global_x()];
}

__global__ void recur(int count, int *to, const int *from) {
  for (int i = global_x(); i < count; i += gridDim.x * blockDim.x) {
    to[i] = from[i] + 1;
  }
}

__global__ void copy_one(int *to, const int *from) {
  to[global_x()] = from[global_x()];
}

__global__ void copy_four(int *to, const int *from) {
  int i = 4 * global_x();
  to[i] = from[i];
  to[i + 1] = from[i + 1];
  to[i + 2] = from[i + 2];
  to[i + 3] = from[i + 3];
}

__global__ void copy_rows(int pitch, unsigned char *to, const unsigned char *from) {
  to[global_y() * BLOCK + global_x()] = from[global_y() * pitch + global_x()];
}

#else
#include "variant_pointers.h"

#include "forcing.h"

#include <dlfcn.h>

static const gpucc_config EACH = {.grid = {COUNT / BLOCK, 1, 1}, .block = {BLOCK, 1, 1}};

// Two allocations, and what they must hold.
static int *a, *b;
static int host_a[ROOM], host_b[ROOM];

static void reset(void) {
  fill_with_small_integers(host_a, ROOM);
  fill_with_small_integers(host_b, ROOM);
  OK(gpucc_copy(a, host_a, sizeof host_a));
  OK(gpucc_copy(b, host_b, sizeof host_b));
}

static void add_on_host(int *to, const int *from) {
  for (int i = 0; i < COUNT; i++) {
    accumulate(ROUNDS, &to[i], &from[i]);
  }
}

#define EXPECT_ADDED(to, from)                                                                     \
  do {                                                                                             \
    add_on_host(to, from);                                                                         \
    HOLDS_ALL(a, host_a);                                                                          \
    HOLDS_ALL(b, host_b);                                                                          \
    reset();                                                                                       \
  } while (0)

// Each choice comes after the opposite one, in case the runtime remembers it.
static void test_same_buffer(void) {
  for (int again = 0; again < 2; again++) {
    TAKEN(add_launch(EACH, ROUNDS, a, b));
    EXPECT_ADDED(host_a, host_b);
    NOT_TAKEN(add_launch(EACH, ROUNDS, a, a));
    EXPECT_ADDED(host_a, host_a);
  }
  NOT_TAKEN(add_each_way_launch(EACH, ROUNDS, a, a));
  add_on_host(host_a, host_a);
  EXPECT_ADDED(host_a, host_a);
  NOT_TAKEN(add_both_launch(EACH, ROUNDS, a, b, a));
  add_on_host(host_a, host_b);
  EXPECT_ADDED(host_a, host_a);
}

static void test_readers_may_share(void) {
  TAKEN(add_both_launch(EACH, ROUNDS, a, b, b));
  add_on_host(host_a, host_b);
  EXPECT_ADDED(host_a, host_b);
  TAKEN(add_both_launch(EACH, ROUNDS, a, b, NULL));
  add_on_host(host_a, host_b);
  EXPECT_ADDED(host_a, host_b);
  TAKEN(compare_pointers_launch(EACH, b, b, a));
  memcpy(host_a, host_b, COUNT * sizeof(int));
  HOLDS_ALL(a, host_a);
  reset();
}

static void test_overlap(void) {
  NOT_TAKEN(add_shifted_launch(EACH, ROUNDS, a + COUNT, -COUNT, a));
  EXPECT_ADDED(host_a, host_a);
  NOT_TAKEN(recur_launch(blocks_of(1, 1), COUNT, a + 4, a));
  for (int i = 0; i < COUNT; i++) {
    host_a[i + 4] = host_a[i] + 1;
  }
  HOLDS_ALL(a, host_a);
}

static void expect_copied(int to, int from) {
  memcpy(host_a + to, host_b + from, COUNT * sizeof(int));
  HOLDS_ALL(a, host_a);
  reset();
}

// A variant asks for alignment only where its accesses are wide.
static void copy_at(int to, int from) {
  bool is_aligned = to % 4 == 0 && from % 4 == 0;
  TAKEN_IF(is_aligned || !is_forced("threads"), copy_one_launch(EACH, a + to, b + from));
  expect_copied(to, from);
  TAKEN_IF(is_aligned || is_forced("apart"),
           copy_four_launch(blocks_of(COUNT / 4 / 8, 8), a + to, b + from));
  expect_copied(to, from);
}

static void test_misaligned(void) {
  for (int offset = 1; offset <= 4; offset++) {
    copy_at(offset, 0);
    copy_at(0, offset);
    OK(add_shifted_launch(EACH, ROUNDS, a, offset, b));
    EXPECT_ADDED(host_a + offset, host_b);
  }
}

static void test_strides(void) {
  enum { ROWS = 8 };
  const gpucc_config config = gpucc_cover_2d(BLOCK, ROWS, BLOCK / 4, 2);
  for (int pitch = BLOCK; pitch <= BLOCK + 16; pitch++) {
    OK(copy_rows_launch(config, pitch, (void *)a, (void *)b));
    for (ptrdiff_t y = 0; y < ROWS; y++) {
      memcpy((char *)host_a + y * BLOCK, (char *)host_b + y * pitch, BLOCK);
    }
    HOLDS_ALL(a, host_a);
  }
}

// A driver may put these side by side, so that one's end is where the next starts.
static void test_ends_of_neighbours(void) {
  enum { NEIGHBOURS = 4 };
  int wanted[COUNT];
  int *buffers[NEIGHBOURS];
  for (int i = 0; i < NEIGHBOURS; i++) {
    buffers[i] = ZEROS(wanted);
  }
  const int shifts[] = {-COUNT, 1, 4};
  for (int i = 0; i < NEIGHBOURS; i++) {
    memset(wanted, 0, sizeof wanted);
    for (size_t j = 0; j < LENGTH(shifts); j++) {
      NOT_TAKEN(add_shifted_launch(EACH, ROUNDS, buffers[i] - shifts[j], shifts[j], buffers[i]));
      add_on_host(wanted, wanted);
      HOLDS_ALL(buffers[i], wanted);
    }
  }
}

static void test_structs(void) {
  TAKEN(add_views_launch(EACH, ROUNDS, (Views){0, {a}, {b, b}}, 1));
  EXPECT_ADDED(host_a, host_b);
  OK(add_views_launch(EACH, ROUNDS, (Views){0, {a}, {b, a}}, 1));
  EXPECT_ADDED(host_a, host_a);
  OK(add_views_launch(EACH, ROUNDS, (Views){0, {a}, {a, NULL}}, 0));
  EXPECT_ADDED(host_a, host_a);
  OK(add_views_launch(EACH, ROUNDS, (Views){0, {a + 1}, {b, b + 3}}, 1));
  EXPECT_ADDED(host_a + 1, host_b + 3);
  OK(add_to_union_launch(EACH, ROUNDS, (Either){.pointer = a}, a));
  EXPECT_ADDED(host_a, host_a);
}

// The runtime sees no reason here to pass a variant over, so the compiler must not trust too much.
static void test_hidden_pointers(void) {
  int *const table[] = {a};
  int *places[COUNT];
  OK(add_to_loaded_launch(EACH, ROUNDS, UPLOAD(table), a));
  EXPECT_ADDED(host_a, host_a);
  OK(add_from_loaded_launch(EACH, ROUNDS, a, UPLOAD(table)));
  EXPECT_ADDED(host_a, host_a);
  OK(add_to_address_launch(EACH, ROUNDS, (uintptr_t)a, a));
  EXPECT_ADDED(host_a, host_a);
  OK(add_to_escaped_launch(EACH, ROUNDS, a, ZEROS(places), 0));
  EXPECT_ADDED(host_a, host_a);
}

static void test_atomic_is_a_write(void) {
  NOT_TAKEN(add_atomically_launch(EACH, a, a, b));
  for (int i = 0; i < COUNT; i++) {
    host_a[i]++;
    host_b[i] = 1;
  }
  HOLDS_ALL(a, host_a);
  HOLDS_ALL(b, host_b);
}

static void test_variable(void) {
  int wanted[ROOM];
  int *address = NULL;
  fill_with_small_integers(wanted, ROOM);
  OK(gpucc_variable_write(variable_variable(), 0, wanted, sizeof wanted));
  OK(gpucc_variable_address(variable_variable(), (void **)&address, NULL));
  NOT_TAKEN(add_to_variable_launch(EACH, ROUNDS, address));
  add_on_host(wanted, wanted);
  NOT_TAKEN(add_launch(EACH, ROUNDS, address, address));
  add_on_host(wanted, wanted);
  HOLDS_ALL(address, wanted);
}

// Null unless this test knows how to get some on the device.
static int *foreign_memory(size_t size) {
  static _Alignas(64) int on_host[ROOM];
  if (is_on_cpu()) {
    return on_host;
  }
  int *memory = NULL;
  if (strcmp(device_info()->backend, "cuda") == 0) {
    int (*allocate)(int **, size_t) = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemAlloc_v2");
    EXPECT(allocate && allocate(&memory, size) == 0, "cuMemAlloc failed");
  }
  return memory;
}

// A build with --check, which has only the general variant, refuses such memory.
static void test_foreign_memory(void) {
  int *foreign = is_forced("general") ? NULL : foreign_memory(sizeof host_a);
  if (!foreign) {
    return;
  }
  NOT_TAKEN(recur_launch(EACH, COUNT, foreign, a));
  NOT_TAKEN(add_shifted_launch(EACH, ROUNDS, foreign + COUNT, -COUNT, foreign));
  NOT_TAKEN(recur_launch(EACH, COUNT, a, foreign));
  for (int i = 0; i < COUNT; i++) {
    host_a[i]++;
    accumulate(ROUNDS, &host_a[i], &host_a[i]);
    host_a[i]++;
  }
  HOLDS_ALL(a, host_a);
}

// With no rounds, nothing is read through it.
static void test_freed_memory(void) {
  int *freed = ZEROS(host_a);
  TAKEN(add_launch(EACH, 0, a, freed));
  OK(gpucc_free(freed));
  gpucc_config config = EACH;
  config.flags = GPUCC_LAUNCH_ANY_POINTERS;
  NOT_TAKEN(add_launch(config, 0, a, freed));
  HOLDS_ALL(a, host_a);
}

int main(void) {
  const char *const variants[] = {"general", "apart", "aligned", "threads_4x1"};
  void (*const tests[])(void) = {
      test_same_buffer, test_readers_may_share,  test_overlap,      test_misaligned,
      test_strides,     test_ends_of_neighbours, test_structs,      test_hidden_pointers,
      test_variable,    test_atomic_is_a_write,  test_freed_memory, test_foreign_memory};
  a = ZEROS(host_a);
  b = ZEROS(host_b);
  for (size_t i = 0; i < LENGTH(variants); i++) {
    bool exists = force(variants[i]);
    for (size_t j = 0; exists && j < LENGTH(tests); j++) {
      reset();
      tests[j]();
    }
  }
}
#endif
