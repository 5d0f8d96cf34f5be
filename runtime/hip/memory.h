// The Driver's functions for memory on AMD GPUs.
#ifndef RUNTIME_HIP_MEMORY_H
#define RUNTIME_HIP_MEMORY_H

#include "runtime/driver.h"

gpucc_status hip_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                          size_t bytes);
gpucc_status hip_release(const Device *device, gpucc_memory_kind kind, void *pointer, size_t bytes);
bool hip_knows_address(const Device *device, const void *address);
gpucc_status hip_allocate_on_host(const Device *device, void **pointer, size_t bytes);
gpucc_status hip_copy(const Device *device, void *queue, const Box *box, bool blocks, Timer *timer);
void hip_connect(const Device *device, const Device *peer);
gpucc_status hip_fill(const Device *device, void *queue, const Fill *fill, Timer *timer);

#endif
