// Allocates, frees and copies device memory.
#include "runtime/allocations.h"
#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/log.h"
#include "runtime/profile/profile.h"

#include <stdlib.h>

// Where an address lies, if the caller has not said.
enum { ANY_DEVICE = GPUCC_HOST - 1 };

enum { STAGING_BYTES = 8 << 20 };

typedef struct {
  char *to;
  const char *from;
  size_t bytes;
  const Device *target, *source; // null for memory that gpucc did not allocate
} Copy;

static size_t with_gap(const Device *device, size_t bytes) {
  return device->driver->leaves_gaps ? bytes : bytes + ALLOCATION_GAP;
}

gpucc_status gpucc_alloc(void **pointer, size_t bytes) {
  DEFER_CANCELLATION();
  if (!pointer) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_alloc: the result pointer is null");
  }
  *pointer = NULL;
  Device *device = NULL;
  gpucc_status status = device_current(&device);
  if (status != GPUCC_OK || bytes == 0) {
    return status;
  }

  Nanoseconds began = profile_begin_call();
  void *memory = NULL;
  status = bytes > device->info.memory_bytes
               ? FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "it has %zu bytes", device->info.memory_bytes)
               : device->driver->allocate(device, &memory, with_gap(device, bytes));
  if (status == GPUCC_OK &&
      !allocations_add((Allocation){device, (uintptr_t)memory, bytes, false})) {
    device->driver->release(device, memory, with_gap(device, bytes));
    status = FAIL_HOST_MEMORY();
  }
  profile_end_call(began, "allocate", NULL);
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

static gpucc_status fail_not_allocated(const void *pointer) {
  return FAIL(GPUCC_ERROR_INVALID_VALUE,
              "gpucc_free: %p is not from gpucc_alloc, or is already freed", pointer);
}

static gpucc_status release(Allocation allocation, void *pointer) {
  const Device *device = allocation.device;
  // Queued kernels may still use it, and a checked one looks for it in the record.
  device->driver->wait(device);
  if (!allocations_remove(allocation)) {
    return fail_not_allocated(pointer);
  }
  gpucc_status status = device->driver->release(device, pointer, with_gap(device, allocation.size));
  if (status != GPUCC_OK) {
    allocations_add(allocation); // so that the program can try again
    return FAIL(status, "cannot free %p on " DEVICE_FORMAT ": %s", pointer,
                DEVICE_ARGUMENTS(device), gpucc_last_error());
  }
  return GPUCC_OK;
}

gpucc_status gpucc_free(void *pointer) {
  DEFER_CANCELLATION();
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
  if (matches == 0 || found.is_variable) {
    return fail_not_allocated(pointer);
  }
  Nanoseconds began = profile_begin_wait(found.device);
  gpucc_status status = release(found, pointer);
  profile_end_wait(found.device, began, "free");
  return status;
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

// To a GPU, the CPU device's memory is the host's.
static bool is_device_side(const Device *copier, const Device *owner) {
  return owner == copier || (owner && !owner->driver->uses_host_memory);
}

static const char *direction_of(const Device *copier, Copy copy) {
  static const char *const NAMES[2][2] = {{"copy host to host", "copy host to device"},
                                          {"copy device to host", "copy device to device"}};
  return NAMES[is_device_side(copier, copy.source)][is_device_side(copier, copy.target)];
}

static gpucc_status copy_by(const Device *copier, const Device *other, Copy copy) {
  gpucc_status status = other && other != copier ? device_sync(other) : GPUCC_OK;
  if (status != GPUCC_OK) {
    return status;
  }
  Work work = {.name = direction_of(copier, copy), .bytes = copy.bytes};
  Timer *timer = copier->is_profiled ? profile_begin_work(copier, &work) : NULL;
  status = copier->driver->copy(copier, copy.to, copy.from, copy.bytes, timer);
  if (copier->is_profiled) {
    profile_end_work(copier, status);
  }
  return log_flush(copier, status);
}

static gpucc_status copy_through_host(const Device *target, const Device *source, Copy copy) {
  size_t piece = copy.bytes < STAGING_BYTES ? copy.bytes : STAGING_BYTES;
  char *staging = malloc(piece);
  gpucc_status status = staging ? GPUCC_OK : FAIL_HOST_MEMORY();
  for (size_t done = 0; status == GPUCC_OK && done < copy.bytes; done += piece) {
    piece = copy.bytes - done < piece ? copy.bytes - done : piece;
    status = copy_by(source, NULL, (Copy){staging, copy.from + done, piece, NULL, copy.source});
    if (status == GPUCC_OK) {
      status = copy_by(target, NULL, (Copy){copy.to + done, staging, piece, copy.target, NULL});
    }
  }
  free(staging);
  return status;
}

static gpucc_status copy(int to_index, void *to, int from_index, const void *from, size_t bytes) {
  DEFER_CANCELLATION();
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

  Copy whole = {to, from, bytes, target, source};
  if (to_index == ANY_DEVICE) {
    target = target ? target : presume_device(current, source);
    source = source ? source : presume_device(current, target);
  }
  if (target && can_reach(target, source)) {
    return copy_by(target, source, whole);
  }
  if (source && !can_reach(source, target)) {
    return copy_through_host(target, source, whole);
  }
  return copy_by(source ? source : current, target, whole);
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
