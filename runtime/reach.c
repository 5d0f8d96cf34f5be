// Most pointers are in one of the device's own allocations, which takes no lock to find out.
#include "runtime/reach.h"

#include "runtime/devices.h"
#include "runtime/freed.h"

#include <stdlib.h>

typedef struct PointerDetails {
  const char *name;
  AllocationHint hint;
} Details;

_Static_assert(FATBIN_MAX_ARGUMENT_BYTES <= UINT16_MAX && FATBIN_MAX_PARAMETERS <= UINT16_MAX,
               "a place must have room for any");

static void add_place(Reach *reach, const FatbinKernel *kernel, const FatbinParameter *parameter,
                      const char *name, uint32_t offset) {
  reach->details[reach->count].name = name;
  reach->places[reach->count++] = (PointerPlace){(uint16_t)(parameter - kernel->parameters),
                                                 (uint16_t)(offset - parameter->offset)};
}

void reach_destroy(Reach *reach) {
  if (reach) {
    free(reach->details);
    free(reach);
  }
}

Reach *reach_create(const FatbinKernel *kernel) {
  size_t room = (size_t)kernel->parameter_count + kernel->member_pointer_count;
  Reach *reach = calloc(1, sizeof *reach + room * sizeof(PointerPlace));
  Details *details = reach ? calloc(room + 1, sizeof *details) : NULL;
  if (!details) {
    free(reach);
    return NULL;
  }
  reach->details = details;
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    if (parameter->kind == GPUCC_KIND_POINTER && parameter->size == sizeof(void *)) {
      add_place(reach, kernel, parameter, parameter->name, parameter->offset);
    }
  }
  for (uint32_t i = 0; i < kernel->member_pointer_count; i++) {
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

gpucc_status reach_check_further(Reach *reach, uint32_t index, const Device *device,
                                 const void *pointer) {
  Details *place = &reach->details[index];
  if (allocations_follow_hints(device, (uintptr_t)pointer, &place->hint)) {
    return GPUCC_OK;
  }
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
