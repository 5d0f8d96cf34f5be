// The host as a device, apart from running kernels. On macOS the CPU's driver has no more.
#ifndef RUNTIME_CPU_HOST_H
#define RUNTIME_CPU_HOST_H

#include "runtime/driver.h"

// As a driver's `open`: one device, or as many as GPUCC_CPU_DEVICES says. It returns their number.
int host_list_devices(Device *devices, int room, unsigned compute_units);

// As a driver's functions.
gpucc_status host_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                           size_t bytes);
gpucc_status host_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                          size_t bytes);
bool host_knows_address(const Device *device, const void *address);

// These do the work at once. The copy fails if the process lacks some of a side.
gpucc_status host_copy(const Box *box, Timer *timer);
void host_fill(const Fill *fill, Timer *timer);

#endif
