// Looks up and checks one side of a copy or a fill.
#include "runtime/side.h"

#include "runtime/devices.h"
#include "runtime/freed.h"

static gpucc_status find(Side *side, const char *name, const Device *user, int index,
                         const void *start) {
  if (index == GPUCC_HOST) {
    return GPUCC_OK;
  }
  if (index != ANY_DEVICE) {
    gpucc_status status = device_at(index, &side->device);
    if (status == GPUCC_OK) {
      allocations_find(side->device, start, &side->allocation);
    }
    return status;
  }
  if (allocations_find_everywhere(start, user->index, &side->allocation) > 1) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "the %s %p is in use on several devices; name one with gpucc_copy_between", name,
                start);
  }
  side->device = side->allocation.device;
  return GPUCC_OK;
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
    // Other freed addresses may be the host's by now.
    Allocation freed;
    return freed_find(user, start, &freed) && freed.kind == GPUCC_MEMORY_POOL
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
