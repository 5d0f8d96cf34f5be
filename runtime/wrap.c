// Records memory that another library owns.
#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/memory.h"
#include "runtime/pool/pool.h"

static gpucc_status check_unknown(const Device *device, const void *start, size_t bytes) {
  Allocation known;
  if (bytes > UINTPTR_MAX - (uintptr_t)start) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "they run past the last address");
  }
  // On one back end, an address is on only one device.
  bool is_known = allocations_find_range(device, (uintptr_t)start, bytes, &known) ||
                  (allocations_find_everywhere(start, device->index, &known) > 0 &&
                   known.device->driver == device->driver);
  if (is_known) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "they overlap %zu bytes at %p that " DEVICE_FORMAT " has", known.size,
                start_of(&known), DEVICE_ARGUMENTS(known.device));
  }
  return pool_overlaps(device, (uintptr_t)start, bytes)
             ? FAIL(GPUCC_ERROR_INVALID_VALUE, "they belong to its pool")
             : GPUCC_OK;
}

static gpucc_status wrap_on(Device *device, void *native, size_t bytes, void **pointer) {
  const Driver *driver = device->driver;
  void *start = native;
  gpucc_status status = driver->has_memory_objects ? GPUCC_OK : check_unknown(device, start, bytes);
  if (status == GPUCC_OK && driver->wrap) {
    status = driver->wrap(device, native, bytes, &start);
  }
  if (status == GPUCC_OK && !allocations_add((Allocation){device, (uintptr_t)start, bytes,
                                                          .kind = GPUCC_MEMORY_WRAPPED})) {
    if (driver->wrap) {
      driver->release(device, GPUCC_MEMORY_WRAPPED, start, bytes);
    }
    status = FAIL_HOST_MEMORY();
  }
  *pointer = status == GPUCC_OK ? start : NULL;
  return status;
}

gpucc_status gpucc_wrap(void **pointer, size_t bytes, int device, void *native) {
  DEFER_CANCELLATION();
  if (!pointer) {
    return FAIL_NULL(pointer);
  }
  *pointer = NULL;
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status != GPUCC_OK || bytes == 0) {
    return status;
  }
  status = native ? wrap_on(found, native, bytes, pointer)
                  : FAIL(GPUCC_ERROR_INVALID_VALUE, "the memory is null");
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "cannot wrap %zu bytes on " DEVICE_FORMAT ": %s", bytes,
                                   DEVICE_ARGUMENTS(found), gpucc_last_error());
}

gpucc_status gpucc_unwrap(void *pointer) {
  DEFER_CANCELLATION();
  if (!pointer) {
    return GPUCC_OK;
  }
  Allocation found;
  gpucc_status status = memory_find_around(__func__, pointer, gpucc_get_device(), &found);
  if (status == GPUCC_OK && (found.kind != GPUCC_MEMORY_WRAPPED || start_of(&found) != pointer)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_unwrap: %p is not from gpucc_wrap", pointer);
  }
  return status == GPUCC_OK ? memory_free(&found) : status;
}
