// Releases all that the program has on a device through gpucc. The vendor's context stays, because
// other libraries may be using it, and a new one would not get over a fault either.
#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/events.h"
#include "runtime/memory.h"
#include "runtime/module.h"
#include "runtime/pool/pool.h"
#include "runtime/streams.h"

// Most devices report a fault once. NVIDIA's and AMD's do so for ever.
static gpucc_status settle(const Device *device) {
  gpucc_status status = device_sync(device);
  return status == GPUCC_ERROR_KERNEL_FAULT ? device_sync(device) : status;
}

static gpucc_status free_memory(Device *device) {
  gpucc_status status = GPUCC_OK;
  Allocation found;
  while (status == GPUCC_OK && allocations_find_range(device, 0, SIZE_MAX, &found)) {
    status = memory_free(&found);
  }
  return status == GPUCC_OK ? pool_empty(device) : status;
}

static gpucc_status reset(Device *device) {
  gpucc_status status = settle(device);
  if (status != GPUCC_OK) {
    return status;
  }
  streams_destroy_all(device);
  events_destroy_all(device);
  status = modules_unload_from(device);
  return status == GPUCC_OK ? free_memory(device) : status;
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
