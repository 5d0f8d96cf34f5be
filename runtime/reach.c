// Most pointers are in one of the device's own allocations, which takes no lock to find out.
#include "runtime/reach.h"

#include "runtime/devices.h"
#include "runtime/freed.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;
  uint32_t parameter;
  uint32_t offset; // in that parameter
  AllocationHint hint;
} Place;

struct Reach {
  uint32_t count;
  Place places[];
};

static void add_place(Reach *reach, const FatbinKernel *kernel, const FatbinParameter *parameter,
                      const char *name, uint32_t offset) {
  Place *place = &reach->places[reach->count++];
  place->name = name;
  place->parameter = (uint32_t)(parameter - kernel->parameters);
  place->offset = offset - parameter->offset;
}

Reach *reach_create(const FatbinKernel *kernel) {
  size_t room = (size_t)kernel->parameter_count + kernel->member_pointer_count;
  Reach *reach = calloc(1, sizeof *reach + room * sizeof(Place));
  for (uint32_t i = 0; reach && i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    if (parameter->kind == GPUCC_KIND_POINTER && parameter->size == sizeof(void *)) {
      add_place(reach, kernel, parameter, parameter->name, parameter->offset);
    }
  }
  for (uint32_t i = 0; reach && i < kernel->member_pointer_count; i++) {
    const FatbinPointer *member = &kernel->member_pointers[i];
    add_place(reach, kernel, fatbin_parameter_at(kernel, member->offset), member->name,
              member->offset);
  }
  return reach;
}

bool can_use(const Device *device, const Allocation *allocation) {
  const Driver *driver = device->driver;
  if (allocation->kind != GPUCC_MEMORY_PINNED && allocation->kind != GPUCC_MEMORY_MANAGED) {
    return allocation->device == device;
  }
  if (allocation->kind == GPUCC_MEMORY_PINNED && !device->info.reaches_pinned_memory) {
    return false;
  }
  return allocation->device == device || driver->uses_host_memory ||
         (driver == allocation->device->driver && driver->has_unified_addresses);
}

static const char *kind_text(gpucc_memory_kind kind) {
  switch (kind) {
  case GPUCC_MEMORY_PINNED:
    return "pinned memory";
  case GPUCC_MEMORY_MANAGED:
    return "managed memory";
  case GPUCC_MEMORY_VARIABLE:
    return "a variable";
  default:
    return "the memory";
  }
}

// Another library's buffers may lie end to end, also those of two devices.
static bool is_end_of_own(const Device *device, const char *pointer) {
  Allocation own;
  return allocations_find_range(device, (uintptr_t)pointer - 1, 1, &own) && can_use(device, &own);
}

__attribute__((noinline)) static gpucc_status
check_stranger(const Device *device, const Place *place, const void *pointer) {
  Allocation found;
  if (allocations_find_everywhere(pointer, device->index, &found) == 0) {
    return freed_find(device, pointer, &found)
               ? FAIL(GPUCC_ERROR_OUT_OF_REACH,
                      "argument '%s' (%p) points into %zu bytes of " DEVICE_FORMAT
                      " that have been freed",
                      place->name, pointer, found.size, DEVICE_ARGUMENTS(found.device))
               : GPUCC_OK;
  }
  if (can_use(device, &found)) {
    allocations_lend(&found, device);
    return GPUCC_OK;
  }
  if (is_end_of_own(device, pointer)) {
    return GPUCC_OK;
  }
  return FAIL(GPUCC_ERROR_OUT_OF_REACH,
              "argument '%s' (%p) points into %s of " DEVICE_FORMAT
              ", which this device's kernels cannot reach",
              place->name, pointer, kind_text(found.kind), DEVICE_ARGUMENTS(found.device));
}

gpucc_status reach_check(Reach *reach, const Device *device, const void *const *arguments) {
  for (Place *place = reach->places; place < reach->places + reach->count; place++) {
    const void *pointer = NULL;
    memcpy((void *)&pointer, (const char *)arguments[place->parameter] + place->offset,
           sizeof pointer);
    if (pointer && !allocations_owner(device, (uintptr_t)pointer, &place->hint)) {
      gpucc_status status = check_stranger(device, place, pointer);
      if (status != GPUCC_OK) {
        return status;
      }
    }
  }
  return GPUCC_OK;
}
