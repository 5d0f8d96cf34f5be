// The pools of memory, as the rest of the runtime sees them.
#ifndef RUNTIME_POOL_POOL_H
#define RUNTIME_POOL_POOL_H

#include "runtime/allocations.h"

// For an allocation from a pool that nothing uses any more, and that is off the record.
void pool_take_back(const Allocation *allocation);

// Gives the driver all that it can, and returns whether that was anything. It sets no message.
bool pool_make_room(const Device *device);

// For a reset, once the device has no allocations.
gpucc_status pool_empty(const Device *device);

bool pool_overlaps(const Device *device, uintptr_t start, size_t bytes);

#endif
