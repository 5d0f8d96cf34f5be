// Allocates, frees and copies device memory.
#include "runtime/allocations.h"
#include "runtime/devices.h"
#include "runtime/log.h"

#include <stdlib.h>

// Where an address lies, if the caller has not said.
enum { ANY_DEVICE = GPUCC_HOST - 1 };

enum { STAGING_BYTES = 8 << 20 };

static size_t with_gap(const Device *device, size_t bytes) {
  return device->driver->leaves_gaps ? bytes : bytes + ALLOCATION_GAP;
}

gpucc_status gpucc_alloc(void **pointer, size_t bytes) {
  if (!pointer) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_alloc: the result pointer is null");
  }
  *pointer = NULL;
  Device *device = NULL;
  gpucc_status status = device_current(&device);
  if (status != GPUCC_OK || bytes == 0) {
    return status;
  }

  void *memory = NULL;
  status = bytes > device->info.memory_bytes
               ? FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "it has %zu bytes", device->info.memory_bytes)
               : device->driver->allocate(device, &memory, with_gap(device, bytes));
  if (status == GPUCC_OK &&
      !allocations_add((Allocation){device, (uintptr_t)memory, bytes, false})) {
    device->driver->release(device, memory, with_gap(device, bytes));
    status = FAIL_HOST_MEMORY();
  }
  if (status != GPUCC_OK) {
    return FAIL(status, "cannot allocate %zu bytes on " DEVICE_FORMAT ": %s", bytes,
                DEVICE_ARGUMENTS(device), gpucc_last_error());
  }
  *pointer = memory;
  return GPUCC_OK;
}

// Returns how many devices have an allocation that holds `address`, and gives the current device's
// if it is among them.
static int find_everywhere(const void *address, Allocation *found) {
  int matches = 0;
  for (int i = 0; i < devices_so_far(); i++) {
    Device *device = NULL;
    Allocation allocation;
    if (device_at(i, &device) == GPUCC_OK && allocations_find(device, address, &allocation)) {
      if (matches++ == 0 || i == gpucc_get_device()) {
        *found = allocation;
      }
    }
  }
  return matches;
}

gpucc_status gpucc_free(void *pointer) {
  if (!pointer) {
    return GPUCC_OK;
  }
  Allocation found = {0};
  int matches = find_everywhere(pointer, &found);
  if (matches > 1 && found.device->index != gpucc_get_device()) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_free: %p is in use on %d devices; choose one with gpucc_set_device", pointer,
                matches);
  }
  if (matches > 0 && found.start != (uintptr_t)pointer) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_free: %p is %zu bytes into an allocation, not at its start", pointer,
                (size_t)((uintptr_t)pointer - found.start));
  }
  // Queued kernels may still use it, and a checked one looks for it in the record.
  if (matches > 0) {
    found.device->driver->wait(found.device);
  }
  if (matches == 0 || found.is_variable || !allocations_remove(found)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_free: %p is not from gpucc_alloc, or is already freed", pointer);
  }
  return found.device->driver->release(found.device, pointer, with_gap(found.device, found.size));
}

// Finds the device of one side of a copy, or null for memory that gpucc did not allocate, and
// checks the range.
static gpucc_status locate(const char *side, int index, const void *address, size_t bytes,
                           Device **device) {
  *device = NULL;
  if (!address) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "cannot copy %zu bytes: the %s is null", bytes, side);
  }
  Allocation found = {0};
  if (index == ANY_DEVICE) {
    if (find_everywhere(address, &found) > 1) {
      return FAIL(GPUCC_ERROR_INVALID_VALUE,
                  "cannot copy: the %s %p is in use on several devices; name one with "
                  "gpucc_copy_between",
                  side, address);
    }
    *device = found.device;
  } else if (index != GPUCC_HOST) {
    gpucc_status status = device_at(index, device);
    if (status != GPUCC_OK) {
      return status;
    }
    allocations_find(*device, address, &found);
  }

  size_t offset = (uintptr_t)address - found.start;
  if (found.device && bytes > found.size - offset) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy %zu bytes: the %s is at offset %zu of an allocation of %zu bytes",
                bytes, side, offset, found.size);
  }
  return GPUCC_OK;
}

// Memory that gpucc did not allocate may be from the current device's vendor, and only that driver
// can tell. It need not be brought in if it already serves the `other` side.
static Device *presume_device(Device *current, const Device *other) {
  bool is_served = other && other->driver == current->driver;
  return current->driver->has_unified_addresses && !is_served ? current : NULL;
}

// A null `other` is the host.
static bool can_reach(const Device *device, const Device *other) {
  return !other || other == device || other->driver->uses_host_memory ||
         (other->driver == device->driver && device->driver->has_unified_addresses);
}

static gpucc_status copy_by(const Device *copier, const Device *other, void *to, const void *from,
                            size_t bytes) {
  gpucc_status status =
      other && other != copier ? log_flush(other, other->driver->sync(other)) : GPUCC_OK;
  return status == GPUCC_OK ? log_flush(copier, copier->driver->copy(copier, to, from, bytes))
                            : status;
}

static gpucc_status copy_through_host(const Device *target, char *to, const Device *source,
                                      const char *from, size_t bytes) {
  size_t piece = bytes < STAGING_BYTES ? bytes : STAGING_BYTES;
  void *staging = malloc(piece);
  gpucc_status status = staging ? GPUCC_OK : FAIL_HOST_MEMORY();
  for (size_t done = 0; status == GPUCC_OK && done < bytes; done += piece) {
    piece = bytes - done < piece ? bytes - done : piece;
    status = copy_by(source, NULL, staging, from + done, piece);
    status = status == GPUCC_OK ? copy_by(target, NULL, to + done, staging, piece) : status;
  }
  free(staging);
  return status;
}

static gpucc_status copy(int to_index, void *to, int from_index, const void *from, size_t bytes) {
  Device *current = NULL;
  gpucc_status status = device_current(&current);
  if (status != GPUCC_OK || bytes == 0) {
    return status;
  }
  Device *target = NULL;
  Device *source = NULL;
  status = locate("destination", to_index, to, bytes, &target);
  if (status == GPUCC_OK) {
    status = locate("source", from_index, from, bytes, &source);
  }
  if (status != GPUCC_OK) {
    return status;
  }

  if (to_index == ANY_DEVICE) {
    target = target ? target : presume_device(current, source);
    source = source ? source : presume_device(current, target);
  }
  if (target && can_reach(target, source)) {
    return copy_by(target, source, to, from, bytes);
  }
  if (source && !can_reach(source, target)) {
    return copy_through_host(target, to, source, from, bytes);
  }
  return copy_by(source ? source : current, target, to, from, bytes);
}

gpucc_status gpucc_copy(void *to, const void *from, size_t bytes) {
  return copy(ANY_DEVICE, to, ANY_DEVICE, from, bytes);
}

gpucc_status gpucc_copy_between(int to_device, void *to, int from_device, const void *from,
                                size_t bytes) {
  if (to_device < GPUCC_HOST || from_device < GPUCC_HOST) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "there is no device %d",
                to_device < GPUCC_HOST ? to_device : from_device);
  }
  return copy(to_device, to, from_device, from, bytes);
}
