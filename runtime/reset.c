// Puts a device back as it was before its first use.
#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/events.h"
#include "runtime/log.h"
#include "runtime/memory.h"
#include "runtime/module.h"
#include "runtime/pool/pool.h"
#include "runtime/streams.h"

// Most devices report a fault once. Those that a fault has ended do so for ever.
static gpucc_status settle(const Device *device) {
  gpucc_status status = device_sync(device, ALL_QUEUES);
  return status == GPUCC_ERROR_KERNEL_FAULT ? device_sync(device, ALL_QUEUES) : status;
}

// What a device that has ended cannot free goes when it is revived.
static gpucc_status free_memory(Device *device, bool has_ended) {
  Allocation found;
  while (allocations_find_range(device, 0, SIZE_MAX, &found)) {
    gpucc_status status = memory_free(&found);
    if (status != GPUCC_OK && !has_ended) {
      return status;
    }
    if (status != GPUCC_OK) {
      allocations_remove(found);
    }
  }
  return pool_empty(device, has_ended);
}

static gpucc_status reset(Device *device) {
  gpucc_status status = settle(device);
  bool has_ended = status == GPUCC_ERROR_KERNEL_FAULT && device->driver->revive;
  if (status != GPUCC_OK && !has_ended) {
    return status;
  }
  streams_destroy_all(device);
  events_destroy_all(device);
  status = modules_unload_from(device);
  status = status == GPUCC_OK ? free_memory(device, has_ended) : status;
  if (status == GPUCC_OK && has_ended) {
    log_forget(device);
    status = device->driver->revive(device);
  }
  return status;
}

gpucc_status gpucc_device_reset(int device) {
  DEFER_CANCELLATION();
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status != GPUCC_OK) {
    return status;
  }
  Message earlier = error_save();
  status = reset(found);
  if (status != GPUCC_OK) {
    return FAIL(status, "cannot reset " DEVICE_FORMAT ": %s", DEVICE_ARGUMENTS(found),
                gpucc_last_error());
  }
  error_restore(&earlier);
  return GPUCC_OK;
}
