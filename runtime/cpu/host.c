// Describes the host as a device, and gives out its memory.
#include "runtime/cpu/host.h"

#include "fatbin/cpu_image.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void describe(Device *device, unsigned compute_units) {
  device->info.max_block_threads = CPU_MAX_BLOCK_THREADS;
  device->info.max_shared_bytes = CPU_MAX_SHARED_BYTES;
  limit_dimensions_as_cuda(&device->info);
  device->info.compute_units = compute_units;
  device->info.memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  device->info.has_managed_memory = device->info.reaches_pinned_memory = true;
  processor_name(device->name, sizeof device->name);
  snprintf(device->target, sizeof device->target, "cpu");
}

int host_list_devices(Device *devices, int room, unsigned compute_units) {
  const char *setting = getenv("GPUCC_CPU_DEVICES");
  long count = setting ? strtol(setting, NULL, 10) : 1;
  count = count > 1 ? count : 1;
  count = count < room ? count : room;
  for (long i = 0; i < count; i++) {
    describe(&devices[i], compute_units);
  }
  return (int)count;
}

gpucc_status host_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                           size_t bytes) {
  (void)kind;
  *pointer = bytes <= device->info.memory_bytes ? pages_allocate_buffer(bytes) : NULL;
  if (!*pointer) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "too few of its %zu bytes are free",
                device->info.memory_bytes);
  }
  return GPUCC_OK;
}

gpucc_status host_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                          size_t bytes) {
  (void)device;
  (void)kind;
  pages_release_buffer(pointer, bytes);
  return GPUCC_OK;
}

bool host_knows_address(const Device *device, const void *address) {
  (void)device;
  return pages_exist(address, 1);
}

static gpucc_status check_side(const char *name, const Box *box, const BoxSide *side) {
  if (!pages_exist(side->start, box_span(box, side))) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy %zu bytes: the %s is not all mapped; it may have been freed",
                box_bytes(box), name);
  }
  return GPUCC_OK;
}

gpucc_status host_copy(const Box *box, Timer *timer) {
  gpucc_status status = check_side("destination", box, &box->to);
  status = status == GPUCC_OK ? check_side("source", box, &box->from) : status;
  if (status == GPUCC_OK) {
    timer_start_on_host(timer);
    box_copy(box);
    timer_stop_on_host(timer);
  }
  return status;
}

void host_fill(const Fill *fill, Timer *timer) {
  size_t bytes = fill->count * fill->unit_bytes;
  timer_start_on_host(timer);
  if (is_one_byte(fill)) {
    memset(fill->to, (uint8_t)fill->word, bytes);
  } else {
    enum { LINE_WORDS = 16, LINE_BYTES = LINE_WORDS * sizeof(uint32_t) };
    const uint32_t line[] = {[0 ... LINE_WORDS - 1] = fill->word};
    size_t done = 0;
    for (; bytes - done >= LINE_BYTES; done += LINE_BYTES) {
      memcpy(fill->to + done, line, LINE_BYTES);
    }
    memcpy(fill->to + done, line, bytes - done);
  }
  timer_stop_on_host(timer);
}
