// Allocates, frees and copies device memory.
#include "runtime/allocations.h"
#include "runtime/devices.h"
#include "runtime/log.h"

// Where an address lies, if the caller has not said.
enum { ANY_DEVICE = GPUCC_HOST - 1 };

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
               : device->driver->allocate(device, &memory, bytes);
  if (status == GPUCC_OK &&
      !allocations_add((Allocation){device, (uintptr_t)memory, bytes, false})) {
    device->driver->release(device, memory, bytes);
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
  for (int i = 0; i < gpucc_device_count(); i++) {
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
  return found.device->driver->release(found.device, pointer, found.size);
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

// A GPU's driver can reach the host's memory, so it copies if either side is its own. Memory that
// gpucc did not allocate may be from the current device's vendor, whose driver can tell.
static Device *choose_copier(Device *target, Device *source, Device *current, bool is_explicit) {
  Device *known = target && !(source && target->driver->uses_host_memory) ? target : source;
  bool may_be_vendors = !is_explicit && !(target && source);
  return !known || (may_be_vendors && known->driver->uses_host_memory) ? current : known;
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

  Device *copier = choose_copier(target, source, current, to_index != ANY_DEVICE);
  Device *other = target && target != copier ? target : source;
  if (other && other != copier) {
    status = log_flush(other, other->driver->sync(other));
  }
  return status == GPUCC_OK ? log_flush(copier, copier->driver->copy(copier, to, from, bytes))
                            : status;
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
