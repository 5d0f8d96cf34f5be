// Describes the host as a device, and gives out its memory.
#include "runtime/cpu/host.h"

#include "fatbin/cpu_image.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void host_describe(Device *device, unsigned compute_units) {
  device->info.max_block_threads = CPU_MAX_BLOCK_THREADS;
  device->info.max_shared_bytes = CPU_MAX_SHARED_BYTES;
  limit_dimensions_as_cuda(&device->info);
  device->info.compute_units = compute_units;
  device->info.memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  processor_name(device->name, sizeof device->name);
  snprintf(device->target, sizeof device->target, "cpu");
}

gpucc_status host_allocate(const Device *device, void **pointer, size_t bytes) {
  *pointer = pages_allocate_buffer(bytes);
  if (!*pointer) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "too few of its %zu bytes are free",
                device->info.memory_bytes);
  }
  return GPUCC_OK;
}

gpucc_status host_release(const Device *device, void *pointer, size_t bytes) {
  (void)device;
  pages_release_buffer(pointer, bytes);
  return GPUCC_OK;
}

gpucc_status host_check_side(const char *side, const void *start, size_t bytes) {
  if (!pages_exist(start, bytes)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy %zu bytes: the %s is not all mapped; it may have been freed", bytes,
                side);
  }
  return GPUCC_OK;
}

gpucc_status host_copy(const Device *device, void *to, const void *from, size_t bytes,
                       Timer *timer) {
  (void)device;
  gpucc_status status = host_check_side("destination", to, bytes);
  status = status == GPUCC_OK ? host_check_side("source", from, bytes) : status;
  if (status == GPUCC_OK) {
    timer_start_on_host(timer);
    memmove(to, from, bytes);
    timer_stop_on_host(timer);
  }
  return status;
}
