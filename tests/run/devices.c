// Every two devices work together, and keep to their own memory. The argument, if there is one, is
// the least number of devices that there must be.
#include "slow.h"

#ifdef __GPUCC__

typedef struct {
  int count;
  unsigned *rows[2];
} Table;

__global__ void ignore(const void *pointer, Table table) {
  (void)pointer;
  (void)table;
}

__device__ unsigned counter = 5;

__global__ void count(unsigned *to) {
  *to = ++counter + 100 * gpucc_device_index();
}

#else
#include "devices.h"
#include "transfers.h"

static unsigned *new_cell(int device, unsigned value) {
  unsigned *cell = (unsigned *)new_area(device, GPUCC_MEMORY_DEVICE, sizeof *cell);
  OK(gpucc_fill(cell, &value, sizeof value, 1));
  return cell;
}

static unsigned value_of(const unsigned *cell) {
  unsigned value = 0;
  OK(gpucc_copy(&value, cell, sizeof value));
  return value;
}

static gpucc_stream new_stream(int device) {
  gpucc_stream stream = NULL;
  int found = -1;
  OK(gpucc_stream_create(&stream, device, GPUCC_STREAM_INDEPENDENT));
  OK(gpucc_stream_device(stream, &found));
  SAME(found, device);
  return stream;
}

// The thread's own device stays the first, and plays no part.
static void test_handing_over(int from, int to) {
  gpucc_stream producer = new_stream(from);
  gpucc_stream consumer = new_stream(to);
  unsigned *made = new_cell(from, 1);
  unsigned *received = new_cell(to, 2);
  gpucc_event event;
  OK(gpucc_event_create(&event, from, 0));
  SLOWLY(producer, made, made);
  OK(gpucc_event_record(event, producer));
  OK(gpucc_stream_wait(consumer, event));
  SLOWLY(consumer, received, received);
  OK(gpucc_copy_async(received, made, sizeof *made, consumer));
  OK(gpucc_free(made)); // It must wait for the other device's copy.
  SLOWLY(consumer, received, received);
  OK(gpucc_device_sync(to));
  SAME(value_of(received), after_slowly(after_slowly(1)));
  FAILS(gpucc_event_record(event, consumer), GPUCC_ERROR_INVALID_VALUE,
        "cannot record an event of");
}

static void test_other_devices_memory(int user, int owner) {
  char name[32];
  snprintf(name, sizeof name, "of device %d (", owner);
  gpucc_config config = one_thread_on(new_stream(user));
  unsigned *own = new_cell(user, 0);
  unsigned *other = new_cell(owner, 0);
  FAILS(quickly_launch(config, own, other), GPUCC_ERROR_OUT_OF_REACH, "'quickly'", "'from'", name);
  FAILS(ignore_launch(config, own, (Table){2, {own, other}}), GPUCC_ERROR_OUT_OF_REACH,
        "'table.rows[1]'", name);
  FAILS(gpucc_fill_async(other, "a", 1, 1, config.stream), GPUCC_ERROR_OUT_OF_REACH, name);
  void *address = NULL;
  OK(gpucc_variable_address_on(counter_variable(), owner, &address, NULL));
  FAILS(quickly_launch(config, own, address), GPUCC_ERROR_OUT_OF_REACH, "a variable", name);
  address = new_area(owner, GPUCC_MEMORY_POOL, 4);
  FAILS(quickly_launch(config, address, own), GPUCC_ERROR_OUT_OF_REACH, "'to'", name);
  FAILS(gpucc_free_async(address, config.stream), GPUCC_ERROR_OUT_OF_REACH, name);
  config.flags = GPUCC_LAUNCH_ANY_POINTERS;
  OK(ignore_launch(config, other, (Table){0}));
}

static void test_freed_and_unknown_memory(int device) {
  static char on_host[1];
  gpucc_config config = one_thread_on(new_stream(device));
  OK(ignore_launch(config, NULL, (Table){0})); // so that nothing else is allocated later
  for (size_t bytes = 16; bytes <= 16 << 20; bytes <<= 10) {
    unsigned char *kept = new_area(device, GPUCC_MEMORY_DEVICE, bytes);
    unsigned char *freed = new_area(device, GPUCC_MEMORY_DEVICE, bytes);
    OK(gpucc_free(freed));
    FAILS(ignore_launch(config, freed, (Table){0}), GPUCC_ERROR_OUT_OF_REACH, "'pointer'", "freed");
    FAILS(ignore_launch(config, NULL, (Table){1, {(unsigned *)(freed + bytes) - 1}}),
          GPUCC_ERROR_OUT_OF_REACH, "'table.rows[0]'", "freed");
    // A smaller one may now have its place.
    unsigned char *next = new_area(device, GPUCC_MEMORY_DEVICE, bytes - 8);
    const void *allowed[] = {kept,    kept + bytes, kept - 4, next, next + bytes - 8,
                             on_host, &config};
    for (size_t i = 0; i < LENGTH(allowed); i++) {
      OK(ignore_launch(config, allowed[i], (Table){0}));
    }
  }
}

static unsigned counted_on(int device) {
  gpucc_stream stream = NULL;
  unsigned *cell = new_cell(device, 0);
  OK(gpucc_stream_default(&stream, device));
  OK(count_launch(one_thread_on(stream), cell));
  return value_of(cell) - 100U * (unsigned)device;
}

static void test_reset(int device, int bystander) {
  unsigned before = counted_on(bystander);
  unsigned last = counted_on(device);
  EXPECT(last > 5, "the variable has not changed");
  unsigned *kept = new_cell(bystander, 9);
  unsigned *cell = new_cell(device, 0);
  gpucc_stream stream = new_stream(device);
  gpucc_event event;
  OK(gpucc_event_create(&event, device, 0));
  void *areas[] = {cell, new_area(device, GPUCC_MEMORY_PINNED, 4),
                   new_area(device, GPUCC_MEMORY_POOL, 4)};
  // Another device has yet to read the variable.
  gpucc_stream reader = new_stream(bystander);
  unsigned *copied = new_cell(bystander, 0);
  void *variable = NULL;
  OK(gpucc_variable_address_on(counter_variable(), device, &variable, NULL));
  SLOWLY(reader, copied, copied);
  OK(gpucc_copy_async(copied, variable, sizeof *copied, reader));
  SLOWLY(stream, cell, cell);
  OK(gpucc_device_reset(device));
  for (size_t i = 0; i < LENGTH(areas); i++) {
    FAILS(gpucc_free(areas[i]), GPUCC_ERROR_INVALID_VALUE, "already freed");
  }
  FAILS(gpucc_stream_sync(stream), GPUCC_ERROR_INVALID_VALUE, "its device reset");
  FAILS(gpucc_event_sync(event), GPUCC_ERROR_INVALID_VALUE, "its device reset");
  gpucc_pool_statistics statistics;
  OK(gpucc_get_pool_statistics(device, &statistics));
  SAME(statistics.peak_reserved_bytes, 0);
  SAME(counted_on(device), 6);
  if (bystander != device) {
    SAME(value_of(kept), 9);
    OK(gpucc_stream_sync(reader));
    SAME(value_of(copied), last);
    SAME(counted_on(bystander), before + 1);
  }
}

// Rows that are longer than the pieces in which the host passes them on, and more rows than fit
// one.
static void test_large_boxes(int to, int from) {
  enum { BYTES = 20 << 20 };
  const gpucc_box boxes[] = {{NULL, NULL, 9 << 20, 2, .to_row_pitch = 10 << 20},
                             {NULL, NULL, 1 << 20, 9, 2, .from_row_pitch = (1 << 20) + 4}};
  unsigned *source = (unsigned *)new_area(0, GPUCC_MEMORY_UNKNOWN, BYTES);
  unsigned char *wanted = new_area(0, GPUCC_MEMORY_UNKNOWN, BYTES);
  unsigned char *got = new_area(0, GPUCC_MEMORY_UNKNOWN, BYTES);
  for (unsigned i = 0; i < BYTES / sizeof *source; i++) {
    source[i] = i;
  }
  for (size_t i = 0; i < LENGTH(boxes); i++) {
    gpucc_box box = boxes[i];
    box.to = new_area(to, GPUCC_MEMORY_DEVICE, BYTES);
    box.from = new_area(from, GPUCC_MEMORY_DEVICE, BYTES);
    OK(gpucc_fill(box.to, "", 1, BYTES));
    OK(gpucc_copy((void *)box.from, source, BYTES));
    OK(gpucc_copy_box(&box));
    OK(gpucc_copy(got, box.to, BYTES));
    copy_by_hand(memset(wanted, 0, BYTES), (unsigned char *)source, box);
    EXPECT(memcmp(got, wanted, BYTES) == 0, "box %zu from %d to %d", i, from, to);
    OK(gpucc_free(box.to));
    OK(gpucc_free((void *)box.from));
  }
  free(source);
  free(wanted);
  free(got);
}

int main(int argument_count, char **arguments) {
  int devices = gpucc_device_count();
  EXPECT(argument_count < 2 || devices >= strtol(arguments[1], NULL, 10), "there are %d", devices);
  for (int first = 0; first < devices; first++) {
    test_freed_and_unknown_memory(first);
    for (int second = 0; second < devices; second++) {
      if (first != second) {
        check_transfers(first, second);
        test_handing_over(first, second);
        test_other_devices_memory(first, second);
      }
    }
    test_large_boxes(first, (first + 1) % devices);
  }
  for (int device = 0; device < devices; device++) {
    test_reset(device, (device + 1) % devices);
  }
  SAME(gpucc_get_device(), 0);
}
#endif
