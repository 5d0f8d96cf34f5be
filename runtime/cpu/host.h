// The host as a device, apart from running kernels. On macOS the CPU's driver has no more.
#ifndef RUNTIME_CPU_HOST_H
#define RUNTIME_CPU_HOST_H

#include "runtime/driver.h"

// Fills in what a driver's `open` must.
void host_describe(Device *device, unsigned compute_units);

// As a driver's functions. The copy waits for nothing.
gpucc_status host_allocate(const Device *device, void **pointer, size_t bytes);
gpucc_status host_release(const Device *device, void *pointer, size_t bytes);
gpucc_status host_copy(const Device *device, void *to, const void *from, size_t bytes,
                       Timer *timer);

// Fails if the process lacks some of the "source" or the "destination" of a copy.
gpucc_status host_check_side(const char *side, const void *start, size_t bytes);

#endif
