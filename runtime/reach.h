// Refuses a launch with a pointer that its device is known to be unable to follow.
#ifndef RUNTIME_REACH_H
#define RUNTIME_REACH_H

#include "runtime/allocations.h"

// The pointers among one kernel's arguments, for one device.
typedef struct Reach Reach;

// Null if the host is out of memory. `free` releases it.
Reach *reach_create(const FatbinKernel *kernel);

gpucc_status reach_check(Reach *reach, const Device *device, const void *const *arguments);

// Whether the device's kernels and fills can use an allocation, of whatever device.
bool can_use(const Device *device, const Allocation *allocation);

#endif
