// Looks up and checks one side of a copy or a fill.
#include "runtime/side.h"

#include "runtime/cpu/pages.h"
#include "runtime/devices.h"
#include "runtime/freed.h"
#include "runtime/reach.h"

static gpucc_status find_on(Side *side, const char *name, int index, const void *start) {
  gpucc_status status = device_at(index, &side->device);
  Allocation found;
  if (status != GPUCC_OK || allocations_find_everywhere(start, index, &found) == 0) {
    return status;
  }
  // On one back end, an address that one device has is not also another's unknown memory.
  if (found.device == side->device) {
    side->allocation = found;
  } else if (found.device->driver == side->device->driver && !can_use(side->device, &found)) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH, "the %s is on device %d, not %d", name,
                found.device->index, index);
  }
  return GPUCC_OK;
}

static gpucc_status find(Side *side, const char *name, const Device *user, int index,
                         const void *start) {
  if (index >= GPUCC_HOST) {
    return index == GPUCC_HOST ? GPUCC_OK : find_on(side, name, index, start);
  }
  int matches = allocations_find_everywhere(start, user->index, &side->allocation);
  side->device = side->allocation.device;
  if (matches > 1 && (index == ANY_DEVICE || side->device != user)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "the %s %p is in use on several devices; name one with gpucc_copy_between", name,
                start);
  }
  return GPUCC_OK;
}

// Outside a pool, a freed address that the host can read may be the host's by now.
static bool is_freed(const Device *user, int index, const void *start, size_t bytes) {
  Allocation freed;
  return freed_find(user, start, &freed) &&
         ((freed.kind == GPUCC_MEMORY_POOL && index != GPUCC_HOST) ||
          pages_are_unreadable(start, bytes));
}

gpucc_status side_locate(Side *side, const char *name, const Device *user, int index,
                         const void *start, size_t bytes) {
  *side = (Side){0};
  gpucc_status status = start ? find(side, name, user, index, start)
                              : FAIL(GPUCC_ERROR_INVALID_VALUE, "the %s is null", name);
  if (status != GPUCC_OK) {
    return status;
  }
  const Allocation *known = &side->allocation;
  if (!known->device) {
    return is_freed(user, index, start, bytes)
               ? FAIL(GPUCC_ERROR_OUT_OF_REACH, "the %s %p has been freed", name, start)
               : GPUCC_OK;
  }
  size_t offset = (uintptr_t)start - known->start;
  if (bytes > known->size - offset) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the %s is at offset %zu of an allocation of %zu bytes",
                name, offset, known->size);
  }
  side->device = known->kind == GPUCC_MEMORY_PINNED ? NULL : side->device;
  return GPUCC_OK;
}
