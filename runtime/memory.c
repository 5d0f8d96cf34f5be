// Allocates, describes and frees memory.
#include "runtime/memory.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/pool/pool.h"
#include "runtime/profile/profile.h"

// ---- Allocating ----

static size_t with_gap(const Device *device, size_t bytes) {
  return device->driver->leaves_gaps ? bytes : bytes + ALLOCATION_GAP;
}

gpucc_status memory_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                             size_t bytes) {
  // The host may have more than the device, and managed memory can be in either.
  size_t limit = kind == GPUCC_MEMORY_DEVICE ? device->info.memory_bytes : PTRDIFF_MAX / 2;
  if (bytes > limit) {
    return kind == GPUCC_MEMORY_DEVICE ? FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "it has %zu bytes", limit)
                                       : FAIL_HOST_MEMORY();
  }
  Message earlier = error_save();
  gpucc_status status = device->driver->allocate(device, kind, pointer, with_gap(device, bytes));
  if (status == GPUCC_ERROR_OUT_OF_MEMORY && pool_make_room(device)) {
    error_restore(&earlier);
    status = device->driver->allocate(device, kind, pointer, with_gap(device, bytes));
  }
  return status;
}

gpucc_status memory_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                            size_t bytes) {
  return device->driver->release(device, kind, pointer, with_gap(device, bytes));
}

static gpucc_status allocate_and_record(Device *device, gpucc_memory_kind kind, void **pointer,
                                        size_t bytes) {
  if (kind == GPUCC_MEMORY_MANAGED && !device->info.has_managed_memory) {
    return FAIL(GPUCC_ERROR_UNSUPPORTED, "it shares no memory with the host");
  }
  void *memory = NULL;
  gpucc_status status = memory_allocate(device, kind, &memory, bytes);
  if (status == GPUCC_OK &&
      !allocations_add((Allocation){device, (uintptr_t)memory, bytes, .kind = kind})) {
    memory_release(device, kind, memory, bytes);
    status = FAIL_HOST_MEMORY();
  }
  *pointer = status == GPUCC_OK ? memory : NULL;
  return status;
}

gpucc_status gpucc_alloc_on(void **pointer, size_t bytes, int device, gpucc_memory_kind kind) {
  static const char *const KINDS[] = {[GPUCC_MEMORY_DEVICE] = "",
                                      [GPUCC_MEMORY_PINNED] = " pinned",
                                      [GPUCC_MEMORY_MANAGED] = " managed"};
  DEFER_CANCELLATION();
  if (!pointer) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "cannot allocate: the result pointer is null");
  }
  *pointer = NULL;
  if (kind < GPUCC_MEMORY_DEVICE || kind > GPUCC_MEMORY_MANAGED) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_alloc_on: the kind must be GPUCC_MEMORY_DEVICE, _PINNED or _MANAGED");
  }
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status != GPUCC_OK || bytes == 0) {
    return status;
  }
  Nanoseconds began = profile_begin_call();
  status = allocate_and_record(found, kind, pointer, bytes);
  profile_end_call(began, "allocate", NULL);
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "cannot allocate %zu%s bytes on " DEVICE_FORMAT ": %s",
                                   bytes, KINDS[kind], DEVICE_ARGUMENTS(found), gpucc_last_error());
}

gpucc_status gpucc_alloc(void **pointer, size_t bytes) {
  return gpucc_alloc_on(pointer, bytes, gpucc_get_device(), GPUCC_MEMORY_DEVICE);
}

gpucc_status gpucc_alloc_pinned(void **pointer, size_t bytes) {
  return gpucc_alloc_on(pointer, bytes, gpucc_get_device(), GPUCC_MEMORY_PINNED);
}

gpucc_status gpucc_alloc_managed(void **pointer, size_t bytes) {
  return gpucc_alloc_on(pointer, bytes, gpucc_get_device(), GPUCC_MEMORY_MANAGED);
}

// ---- Finding ----

gpucc_status memory_find_around(const char *function, const void *pointer, int preferred,
                                Allocation *found) {
  *found = (Allocation){0};
  int matches = allocations_find_everywhere(pointer, preferred, found);
  if (matches > 1 && found->device->index != preferred) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "%s: %p is in use on %d devices; choose one with gpucc_set_device", function,
                pointer, matches);
  }
  return GPUCC_OK;
}

gpucc_status memory_find(const char *function, const void *pointer, int preferred,
                         Allocation *found) {
  gpucc_status status = memory_find_around(function, pointer, preferred, found);
  if (status != GPUCC_OK) {
    return status;
  }
  if (!found->device) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "%s: %p is not from gpucc_alloc or its kin, or is already freed", function,
                pointer);
  }
  if (found->kind == GPUCC_MEMORY_VARIABLE) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "%s: %p is in a variable, and not from gpucc_alloc",
                function, pointer);
  }
  if (found->start != (uintptr_t)pointer) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "%s: %p is %zu bytes into an allocation, not at its start", function, pointer,
                (size_t)((uintptr_t)pointer - found->start));
  }
  return GPUCC_OK;
}

gpucc_status gpucc_get_pointer_info(const void *pointer, gpucc_pointer_info *info) {
  if (!info) {
    return FAIL_NULL(info);
  }
  *info = (gpucc_pointer_info){.device = GPUCC_HOST, .device_address = (void *)pointer};
  Allocation found;
  gpucc_status status = memory_find_around(__func__, pointer, gpucc_get_device(), &found);
  if (status != GPUCC_OK || !found.device) {
    return status;
  }
  info->kind = found.kind;
  info->device = found.device->index;
  info->start = info->native = start_of(&found);
  info->bytes = found.size;
  if (found.device->driver->describe_pointer) {
    found.device->driver->describe_pointer(found.device, info);
  }
  return GPUCC_OK;
}

// ---- Freeing ----

void memory_wait_for_users(const Allocation *allocation) {
  DeviceSet users = allocation->borrowers | (DeviceSet)1 << allocation->device->index;
  for (Device *user = NULL; users && device_at(__builtin_ctzll(users), &user) == GPUCC_OK;
       users &= users - 1) {
    user->driver->wait(user, ALL_QUEUES);
  }
}

static gpucc_status give_back(const Allocation *allocation) {
  const Device *device = allocation->device;
  if (allocation->kind == GPUCC_MEMORY_POOL) {
    pool_take_back(allocation);
    return GPUCC_OK;
  }
  return allocation->kind != GPUCC_MEMORY_WRAPPED || device->driver->wrap
             ? memory_release(device, allocation->kind, start_of(allocation), allocation->size)
             : GPUCC_OK;
}

static gpucc_status wait_and_free(const Allocation *allocation) {
  // Queued kernels may still use it, and a checked one looks for it in the record.
  memory_wait_for_users(allocation);
  if (!allocations_remove(*allocation)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "another thread has freed it");
  }
  gpucc_status status = give_back(allocation);
  if (status != GPUCC_OK) {
    allocations_add(*allocation); // so that the program can try again
  }
  return status;
}

gpucc_status memory_free(const Allocation *allocation) {
  const Device *device = allocation->device;
  Nanoseconds began = profile_begin_wait(device);
  gpucc_status status = wait_and_free(allocation);
  profile_end_wait(device, began, "free");
  return status == GPUCC_OK
             ? GPUCC_OK
             : FAIL(status, "cannot free %p on " DEVICE_FORMAT ": %s", start_of(allocation),
                    DEVICE_ARGUMENTS(device), gpucc_last_error());
}

gpucc_status gpucc_free(void *pointer) {
  DEFER_CANCELLATION();
  if (!pointer) {
    return GPUCC_OK;
  }
  Allocation found;
  gpucc_status status = memory_find(__func__, pointer, gpucc_get_device(), &found);
  if (status == GPUCC_OK && found.kind == GPUCC_MEMORY_WRAPPED) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_free: %p is another library's; gpucc_unwrap lets go of it", pointer);
  }
  return status == GPUCC_OK ? memory_free(&found) : status;
}
