// Each wrong use must fail on every rank, with its reason. The last rank alone is at fault.
#include "kernels.h"
#include "tests/run/harness.h"

#include <gpucc/grid.h>

#include <limits.h>
#include <math.h>

#define INVALID(call, ...) FAILS(call, GPUCC_ERROR_INVALID_VALUE, __VA_ARGS__)

static int rank;
static int ranks;
static bool is_culprit;
static char blame[32]; // how a message names the culprit

static const gpucc_grid_config GOOD = {.size = {40, 30}};
static const gpucc_grid_field FLOATS = {.element_bytes = sizeof(float)};

// ---- Making a grid ----

static gpucc_status create(gpucc_grid_config config) {
  gpucc_grid grid = NULL;
  gpucc_status status = gpucc_grid_create(&grid, MPI_COMM_WORLD, &config);
  EXPECT((status == GPUCC_OK) == (grid != NULL), "the status and the grid disagree");
  OK(gpucc_grid_destroy(grid));
  return status;
}

#define CREATE(...) create(is_culprit ? (gpucc_grid_config){__VA_ARGS__} : GOOD)
#define CREATE_ON_ALL(...) create((gpucc_grid_config){__VA_ARGS__})

static void check_wrong_configs(void) {
  INVALID(CREATE(.size = {0}), blame, "size along x is 0");
  INVALID(CREATE(.size = {40, -3}), blame, "size along y is -3");
  INVALID(CREATE(.size = {40, 0, 7}), blame, "size along z is 7, but that along y is 0");
  INVALID(CREATE(.size = {INT_MAX}), blame, "with its halos, is over");
  INVALID(CREATE(.size = {1 << 30, 1 << 30, 1 << 30}), blame, "too many to address");
  INVALID(CREATE(.size = {40, 30}, .halo = {1, -1}), blame, "halo along y is negative");
  INVALID(CREATE(.size = {40, 30}, .parts = {-1}), blame, "parts along x is negative");
  INVALID(CREATE(.size = {40, 30}, .parts = {0, 0, 2}), blame, "no axis z");
  INVALID(CREATE(.size = {40, 30}, .is_periodic = {0, 0, 1}), blame, "no axis z");
  INVALID(CREATE(.size = {40, 30}, .length = {-1}), blame, "length finite and positive");
  INVALID(CREATE(.size = {40, 30}, .origin = {0, NAN}), blame, "along y, the origin");
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  INVALID(CREATE(.size = {40, 30}, .transport = 7), blame, "the transport is 7");
  INVALID(CREATE(.size = {40, 30}, .parts = {ranks + 1}), blame, "does not suit");
  INVALID(CREATE(.size = {40, 30}, .parts = {ranks, 2}), blame, "does not suit");
  EXPECT(CREATE(.size = {40, 30}, .device = &(int){99}) != GPUCC_OK &&
             strstr(gpucc_last_error(), blame) && strstr(gpucc_last_error(), "99"),
         "device 99 gave: %s", gpucc_last_error());
  INVALID(CREATE_ON_ALL(.size = {3 * ranks - 1}, .halo = {3}, .is_periodic = {1}, .parts = {ranks}),
          "the smallest part would have 2 of the", "a halo of 3 each needs at least 3");

  // No rank is blamed for a mistake that all share.
  INVALID(CREATE_ON_ALL(.size = {-3}), "size along x is -3");
  EXPECT(!strstr(gpucc_last_error(), "on rank"), "%s", gpucc_last_error());
  INVALID(CREATE_ON_ALL(.size = {-3 - rank}), ranks > 1 ? "on rank 0, " : "", "x is -3");

  gpucc_grid grid = NULL;
  INVALID(gpucc_grid_create(&grid, MPI_COMM_WORLD, is_culprit ? NULL : &GOOD), blame, "config");
  INVALID(gpucc_grid_create(is_culprit ? NULL : &grid, MPI_COMM_WORLD, &GOOD), blame, "place");
  INVALID(gpucc_grid_create(&grid, MPI_COMM_NULL, &GOOD), "communicator is null");

  if (is_culprit) {
    setenv("GPUCC_GRID_TRANSPORT", "pigeon", true);
  }
  INVALID(create(GOOD), blame, "GPUCC_GRID_TRANSPORT is 'pigeon'");
  unsetenv("GPUCC_GRID_TRANSPORT");
}

static void check_differing_configs(void) {
  INVALID(CREATE(.size = {40, 31}), "differ in the size along y: from 30 to 31");
  INVALID(CREATE(.size = {40, 30, 2}), "differ in the number of dimensions: from 2 to 3");
  INVALID(CREATE(.size = {40, 30}, .halo = {2}), "differ in the halo along x: from 1 to 2");
  INVALID(CREATE(.size = {40, 30}, .is_periodic = {0, 1}), "differ in periodicity along y");
  INVALID(CREATE(.size = {40, 30}, .parts = {1}), "differ in the parts along x");
  INVALID(CREATE(.size = {40, 30}, .origin = {0.5}), "differ in the origin along x");
  INVALID(CREATE(.size = {40, 30}, .length = {1, 2}), "differ in the length along y");
  INVALID(CREATE_ON_ALL(.size = {ranks - 1}), "too small for");
  INVALID(CREATE_ON_ALL(.size = {5, 5}, .halo = {3, 3}), "too small for");
  // It is the meaning that must be the same.
  OK(CREATE(.size = {40, 30}, .halo = {1, 1}, .length = {1, 1}, .origin = {-0.0}));
}

// ---- Fields ----

typedef struct {
  gpucc_grid grid;
  gpucc_grid_field field, other;
  gpucc_grid_exchange exchange, other_exchange;
} Setup;

// The ranks are in a row, so most are not the culprit's neighbours. One exchange has short
// messages, and one has messages that MPI sends only when asked.
static gpucc_status set_up(Setup *setup) {
  *setup = (Setup){.field = FLOATS, .other = {.element_bytes = 4096}};
  gpucc_grid_config config = {.size = {40, 30}, .is_periodic = {0, 1}, .parts = {ranks, 1}};
  gpucc_status status = gpucc_grid_create(&setup->grid, MPI_COMM_WORLD, &config);
  gpucc_grid grid = setup->grid;
  status = status ? status : gpucc_grid_alloc(grid, &setup->field);
  status = status ? status : gpucc_grid_alloc(grid, &setup->other);
  status =
      status ? status : gpucc_grid_exchange_create(&setup->exchange, grid, &setup->field, 1, 0);
  return status ? status
                : gpucc_grid_exchange_create(&setup->other_exchange, grid, &setup->other, 1, 0);
}

static gpucc_status allocate(const Setup *setup, gpucc_grid_field wrong) {
  gpucc_grid_field field = is_culprit ? wrong : FLOATS;
  gpucc_status status = gpucc_grid_alloc(setup->grid, &field);
  EXPECT(field.data == NULL, "a failed allocation gave data");
  return status;
}

#define ALLOCATE(...) allocate(setup, (gpucc_grid_field){__VA_ARGS__})

static void check_allocations(const Setup *setup) {
  INVALID(ALLOCATE(.element_bytes = 0), blame, "element_bytes is 0");
  INVALID(ALLOCATE(.element_bytes = 4, .stagger = {2}), blame, "stagger along x is 2");
  INVALID(ALLOCATE(.element_bytes = 4, .stagger = {0, 0, 1}), blame, "along z, which the grid");
  FAILS(ALLOCATE(.element_bytes = 1ULL << 42), GPUCC_ERROR_OUT_OF_MEMORY, blame);
  FAILS(ALLOCATE(.element_bytes = SIZE_MAX), GPUCC_ERROR_OUT_OF_MEMORY, blame, "would take");
  gpucc_grid_field field = FLOATS;
  INVALID(gpucc_grid_alloc(setup->grid, is_culprit ? NULL : &field), blame, "field is null");
  if (ranks > 1) {
    INVALID(ALLOCATE(.element_bytes = 8), "differ in the element's size: from 4 to 8");
    INVALID(ALLOCATE(.element_bytes = 4, .stagger = {0, -1}), "stagger along y: from -1 to 0");
  }
  field.data = &field;
  INVALID(gpucc_grid_free(setup->grid, &field), "not from this grid");
  gpucc_grid_boxes boxes;
  INVALID(gpucc_grid_get_boxes(setup->grid, &FLOATS, &boxes), "layout is not this grid's");
}

static gpucc_status exchange_with(const Setup *setup, const gpucc_grid_field *wrong, size_t count,
                                  unsigned flags) {
  gpucc_grid_field good[] = {setup->other, setup->field};
  gpucc_grid_exchange exchange = NULL;
  gpucc_status status =
      is_culprit ? gpucc_grid_exchange_create(&exchange, setup->grid, wrong, count, flags)
                 : gpucc_grid_exchange_create(&exchange, setup->grid, good, 2, 0);
  EXPECT(exchange == NULL, "a wrong exchange was made");
  return status;
}

// The culprit changes one member of the second field.
#define EXCHANGE_FAILS(member, value, status, ...)                                                 \
  do {                                                                                             \
    gpucc_grid_field wrong[] = {setup->other, setup->field};                                       \
    wrong[1].member = (value);                                                                     \
    FAILS(exchange_with(setup, wrong, 2, 0), status, blame, "in field 1", __VA_ARGS__);            \
  } while (0)

static void check_exchanges(const Setup *setup) {
  const gpucc_status invalid = GPUCC_ERROR_INVALID_VALUE;
  static float on_host[4096];
  EXCHANGE_FAILS(data, NULL, invalid, "data is null");
  EXCHANGE_FAILS(data, on_host + 2048, GPUCC_ERROR_OUT_OF_REACH, "not from gpucc");
  EXCHANGE_FAILS(data, (float *)setup->field.data + 100, invalid, "its allocation has");
  EXCHANGE_FAILS(data, (float *)setup->field.data - 32, invalid, "its allocation has");
  EXCHANGE_FAILS(element_bytes, 8, invalid, "its allocation has");
  EXCHANGE_FAILS(stagger[0], 1, invalid, "layout is not this grid's");
  EXCHANGE_FAILS(layout, FLOATS.layout, invalid, "layout is not this grid's");
  EXCHANGE_FAILS(layout.row_pitch, 3, invalid, "pitches");
  EXCHANGE_FAILS(layout.plane_pitch, -1, invalid, "pitches");
  gpucc_grid_field swapped[] = {setup->field, setup->other};
  INVALID(exchange_with(setup, NULL, 2, 0), blame, "no fields");
  INVALID(exchange_with(setup, swapped, 0, 0), blame, "no fields");
  INVALID(exchange_with(setup, swapped, 2, 8), blame, "flags");
  gpucc_grid_exchange exchange = NULL;
  INVALID(gpucc_grid_exchange_create(is_culprit ? NULL : &exchange, setup->grid, swapped, 2, 0),
          blame, "place");
  if (ranks > 1) {
    INVALID(exchange_with(setup, swapped, 1, 0), "differ in the number of fields: from 1 to 2");
    INVALID(exchange_with(setup, swapped, 2, 0), "differ in the fields' element sizes");
  }
}

static void check_other_device(const Setup *setup) {
  int device = (gpucc_get_device() + 1) % gpucc_device_count();
  void *memory = NULL;
  OK(gpucc_alloc_on(&memory, 1 << 16, device, GPUCC_MEMORY_DEVICE));
  EXCHANGE_FAILS(data, (char *)memory + 4096, GPUCC_ERROR_OUT_OF_REACH, "is on device");
  OK(gpucc_free(memory));
  gpucc_stream stream = NULL;
  OK(gpucc_stream_default(&stream, device));
  static float global[40 * 30];
  INVALID(gpucc_grid_gather(setup->grid, &setup->field, 0, global, sizeof global,
                            is_culprit ? stream : NULL),
          blame, "the stream is of device");
}

static bool hides_pinned_memory;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
gpucc_status __real_gpucc_get_device_info(int index, const gpucc_device_info **info);
gpucc_status __wrap_gpucc_get_device_info(int index, const gpucc_device_info **info) {
  static gpucc_device_info changed;
  gpucc_status status = __real_gpucc_get_device_info(index, info);
  if (status == GPUCC_OK && hides_pinned_memory) {
    changed = **info;
    changed.reaches_pinned_memory = false;
    *info = &changed;
  }
  return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void check_pinned_field(const Setup *setup) {
  void *memory = NULL;
  OK(gpucc_alloc_pinned(&memory, 1 << 16));
  hides_pinned_memory = true;
  EXCHANGE_FAILS(data, (char *)memory + 4096, GPUCC_ERROR_OUT_OF_REACH, "in pinned memory");
  hides_pinned_memory = false;
  OK(gpucc_free(memory));
}

static void check_gathers(const Setup *setup) {
  static float global[40 * 30];
  gpucc_grid grid = setup->grid;
  const gpucc_grid_field *field = &setup->field;
  const size_t bytes = sizeof global;
  int last = ranks - 1;
  INVALID(gpucc_grid_gather(grid, field, last, NULL, bytes, NULL), blame, "is null");
  INVALID(gpucc_grid_gather(grid, field, last, global, bytes - 1, NULL), blame, "has 4799 bytes");
  INVALID(gpucc_grid_gather(grid, field, last, setup->other.data, bytes, NULL), blame, "the host");
  INVALID(gpucc_grid_gather(grid, is_culprit ? NULL : field, 0, global, bytes, NULL), blame,
          "null");
  INVALID(gpucc_grid_gather(grid, field, is_culprit ? ranks : 0, global, bytes, NULL), blame,
          "the root is");
  if (ranks > 1) {
    INVALID(gpucc_grid_gather(grid, field, rank, global, bytes, NULL), "differ in the root");
    INVALID(gpucc_grid_gather(grid, is_culprit ? &setup->other : field, 0, global, bytes, NULL),
            "differ in the element's size");
  }
}

// None of these does harm, so the grid works afterwards.
static void check_collective_calls(void) {
  Setup setup;
  OK(set_up(&setup));
  check_allocations(&setup);
  check_exchanges(&setup);
  check_pinned_field(&setup);
  check_gathers(&setup);
  if (gpucc_device_count() > 1) {
    check_other_device(&setup);
  }
  OK(gpucc_grid_update(setup.exchange, NULL));
  OK(gpucc_grid_destroy(setup.grid));
}

// ---- A host that runs out of memory ----

static _Thread_local int callocs_to_failure;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
  bool fails = callocs_to_failure == 1;
  callocs_to_failure -= callocs_to_failure > 0;
  return fails ? NULL : __real_calloc(count, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void check_failing_allocations(void) {
  static float global[40 * 30];
  int failures = 0;
  for (int nth = 1, is_reached = true; is_reached; nth++) {
    callocs_to_failure = is_culprit ? nth : 0;
    Setup setup;
    gpucc_status status = set_up(&setup);
    if (status == GPUCC_OK) {
      status = gpucc_grid_gather(setup.grid, &setup.field, 0, global, sizeof global, NULL);
    }
    int outcome[] = {callocs_to_failure == 0, status};
    callocs_to_failure = 0;
    MPI_Bcast(outcome, 2, MPI_INT, ranks - 1, MPI_COMM_WORLD);
    is_reached = outcome[0];
    EXPECT((int)status == outcome[1], "the ranks disagree when calloc %d fails", nth);
    EXPECT(status == GPUCC_OK || strstr(gpucc_last_error(), blame), "%s", gpucc_last_error());
    failures += status != GPUCC_OK;
    OK(gpucc_grid_destroy(setup.grid));
  }
  EXPECT(failures >= 12, "only %d allocations failed", failures);
}

// ---- Failures that spoil a grid ----

static gpucc_status use_stale_stream(Setup *setup) {
  gpucc_stream stream = NULL;
  OK(gpucc_stream_create(&stream, gpucc_get_device(), 0));
  OK(gpucc_stream_destroy(stream));
  return gpucc_grid_update(setup->exchange, stream);
}

static gpucc_status use_freed_field(Setup *setup) {
  OK(gpucc_grid_free(setup->grid, &setup->field));
  return gpucc_grid_update(setup->exchange, NULL);
}

static gpucc_status use_destroyed_exchange(Setup *setup) {
  OK(gpucc_grid_exchange_destroy(setup->exchange));
  return gpucc_grid_update(setup->exchange, NULL);
}

static gpucc_status update_after_fault(Setup *setup) {
  OK(trap_launch(gpucc_cover_1d(1, 1)));
  return gpucc_grid_update(setup->exchange, NULL);
}

static gpucc_status end_without_beginning(Setup *setup) {
  return gpucc_grid_update_end(setup->exchange);
}

static gpucc_status begin_twice(Setup *setup) {
  OK(gpucc_grid_update_begin(setup->exchange, NULL));
  return gpucc_grid_update_begin(setup->exchange, NULL);
}

static gpucc_status update_short(Setup *setup) {
  return gpucc_grid_update(setup->exchange, NULL);
}

static gpucc_status update_long(Setup *setup) {
  return gpucc_grid_update(setup->other_exchange, NULL);
}

static gpucc_status allocate_another(Setup *setup) {
  gpucc_grid_field field = FLOATS;
  return gpucc_grid_alloc(setup->grid, &field);
}

static gpucc_status destroy(Setup *setup) {
  gpucc_grid grid = setup->grid;
  setup->grid = NULL;
  return gpucc_grid_destroy(grid);
}

typedef gpucc_status Action(Setup *setup);

// The others go on until they fail. The culprit meanwhile makes no call of the grid's.
static void check_spoiling(Action *of_culprit, Action *of_others, const char *reason) {
  Setup setup;
  OK(set_up(&setup));
  OK(update_short(&setup));
  MPI_Barrier(MPI_COMM_WORLD);
  gpucc_status status = (is_culprit ? of_culprit : of_others)(&setup);
  for (int step = 0; step < ranks && status == GPUCC_OK && !is_culprit; step++) {
    status = of_others(&setup);
  }
  EXPECT(status != GPUCC_OK, "rank %d missed the failure '%s'", rank, reason);
  EXPECT(strstr(gpucc_last_error(), reason), "no '%s' in: %s", reason, gpucc_last_error());
  MPI_Barrier(MPI_COMM_WORLD);
  if (setup.grid) {
    FAILS(update_short(&setup), status, reason);
    FAILS(allocate_another(&setup), status, reason);
    FAILS(destroy(&setup), status, reason);
  }
}

static void check_failures_in_updates(void) {
  check_spoiling(use_stale_stream, update_short, "stream");
  check_spoiling(use_freed_field, update_long, "has been freed");
  check_spoiling(use_destroyed_exchange, update_short, "the exchange has been destroyed");
  check_spoiling(end_without_beginning, allocate_another, "has not begun");
  check_spoiling(begin_twice, destroy, "has begun and not ended");
  if (ranks > 1) {
    check_spoiling(update_long, update_short, "the ranks make different calls");
    check_spoiling(update_short, update_long, "the ranks make different calls");
    check_spoiling(destroy, update_long, "the ranks make different calls");
    check_spoiling(update_short, destroy, "the ranks make different calls");
    check_spoiling(destroy, allocate_another, "gpucc_grid_destroy and gpucc_grid_alloc");
  }
  // A GPU would refuse all later work, and one rank alone has nothing to wait for.
  const gpucc_device_info *device = NULL;
  OK(gpucc_get_device_info(gpucc_get_device(), &device));
  if (ranks > 1 && strcmp(device->backend, "cpu") == 0) {
    check_spoiling(update_after_fault, update_short, "'trap'");
    gpucc_sync(); // an event leaves a fault for a sync to take
  }
}

static void check_refused(gpucc_grid grid, gpucc_grid_exchange exchange, const char *reason) {
  gpucc_grid_field field = FLOATS;
  gpucc_grid_exchange made = NULL;
  gpucc_grid_boxes boxes;
  INVALID(gpucc_grid_alloc(grid, &field), reason);
  INVALID(gpucc_grid_free(grid, &field), reason);
  INVALID(gpucc_grid_lay_out(grid, &field), reason);
  INVALID(gpucc_grid_gather(grid, &field, 0, NULL, 0, NULL), reason);
  INVALID(gpucc_grid_get_boxes(grid, &field, &boxes), reason);
  INVALID(gpucc_grid_exchange_create(&made, grid, &field, 1, 0), reason);
  INVALID(gpucc_grid_update(exchange, NULL), reason);
  INVALID(gpucc_grid_update_begin(exchange, NULL), reason);
  INVALID(gpucc_grid_update_end(exchange), reason);
  EXPECT(gpucc_grid_get_info(grid) == NULL, "a grid that is %s has information", reason);
}

static void check_null_handles(void) {
  check_refused(NULL, NULL, "null");
  OK(gpucc_grid_exchange_destroy(NULL));
  OK(gpucc_grid_destroy(NULL));
}

// The second grid may well get the first one's memory, and must come to no harm.
static void check_stale_handles(void) {
  Setup stale;
  OK(set_up(&stale));
  OK(gpucc_grid_exchange_destroy(stale.other_exchange));
  INVALID(gpucc_grid_exchange_destroy(stale.other_exchange), "the exchange has been destroyed");
  OK(gpucc_grid_destroy(stale.grid));
  Setup fresh;
  OK(set_up(&fresh));
  check_refused(stale.grid, stale.exchange, "destroyed");
  INVALID(gpucc_grid_exchange_destroy(stale.exchange), "destroyed with its grid");
  INVALID(gpucc_grid_destroy(stale.grid), "the grid has been destroyed");
  OK(update_short(&fresh));
  OK(gpucc_grid_destroy(fresh.grid));
}

// Without halos no rank has a neighbour, and all must still hear of a failure.
static void check_alarm_without_halos(void) {
  Setup setup = {.field = FLOATS};
  gpucc_grid_config config = {.size = {40}, .halo = {GPUCC_GRID_NO_HALO}};
  OK(gpucc_grid_create(&setup.grid, MPI_COMM_WORLD, &config));
  OK(gpucc_grid_alloc(setup.grid, &setup.field));
  OK(gpucc_grid_exchange_create(&setup.exchange, setup.grid, &setup.field, 1, 0));
  MPI_Barrier(MPI_COMM_WORLD);
  if (is_culprit) {
    INVALID(end_without_beginning(&setup), "has not begun");
  }
  INVALID(destroy(&setup), blame, "has not begun");
}

int main(int argc, char **argv) {
  INVALID(create(GOOD), "MPI is not initialised");
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  is_culprit = rank == ranks - 1;
  if (ranks > 1) {
    snprintf(blame, sizeof blame, "on rank %d, ", ranks - 1);
    check_differing_configs();
  }
  check_wrong_configs();
  check_collective_calls();
  check_failing_allocations();
  check_failures_in_updates();
  check_alarm_without_halos();
  check_null_handles();
  check_stale_handles();

  Setup setup;
  OK(set_up(&setup));
  MPI_Finalize();
  INVALID(update_short(&setup), "MPI has been finalised");
  INVALID(destroy(&setup), "MPI has been finalised");
  INVALID(create(GOOD), "MPI has been finalised");
}
