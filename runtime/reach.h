// Refuses a launch with a pointer that its device is known to be unable to follow.
#ifndef RUNTIME_REACH_H
#define RUNTIME_REACH_H

#include "runtime/allocations.h"

#include <string.h>

typedef struct {
  uint16_t parameter;
  uint16_t offset; // in that parameter
} PointerPlace;

// The pointers among one kernel's arguments, for one device. What each launch reads is kept small.
typedef struct {
  struct PointerDetails *details;
  uint32_t count;
  PointerPlace places[];
} Reach;

// Null if the host is out of memory.
Reach *reach_create(const FatbinKernel *kernel);
void reach_destroy(Reach *reach);

// For a pointer that is not the start of one of the device's allocations.
gpucc_status reach_check_further(Reach *reach, uint32_t index, const Device *device,
                                 const void *pointer);

static inline gpucc_status reach_check(Reach *reach, const Device *device,
                                       const void *const *arguments) {
  gpucc_status status = GPUCC_OK;
  for (uint32_t i = 0; status == GPUCC_OK && i < reach->count; i++) {
    PointerPlace place = reach->places[i];
    const void *pointer = NULL;
    memcpy((void *)&pointer, (const char *)arguments[place.parameter] + place.offset,
           sizeof pointer);
    if (__builtin_expect(pointer && !is_start(device, (uintptr_t)pointer), false)) {
      status = reach_check_further(reach, i, device, pointer);
    }
  }
  return status;
}

// Whether the device's kernels and fills can use an allocation, of whatever device.
bool can_use(const Device *device, const Allocation *allocation);

#endif
