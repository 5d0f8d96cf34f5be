// Allocations, as the other parts of the runtime need them.
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include "runtime/allocations.h"

// Asks the driver, and if the device is full asks again after trimming its pool. It leaves a gap
// after the bytes, and records nothing. Give memory_release the same kind and size.
gpucc_status memory_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                             size_t bytes);
gpucc_status memory_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                            size_t bytes);

// Finds the allocation around the pointer, on the `preferred` device if several have one. If none
// has, it is left without a device. `function` is for the message.
gpucc_status memory_find_around(const char *function, const void *pointer, int preferred,
                                Allocation *found);

// The same for one that must start at the pointer, and be no variable.
gpucc_status memory_find(const char *function, const void *pointer, int preferred,
                         Allocation *found);

// Waits for the devices that may be using an allocation.
void memory_wait_for_users(const Allocation *allocation);

// Does that, and frees or unwraps it.
gpucc_status memory_free(const Allocation *allocation);

#endif
