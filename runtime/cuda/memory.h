// The Driver's functions for memory on NVIDIA GPUs.
#ifndef RUNTIME_CUDA_MEMORY_H
#define RUNTIME_CUDA_MEMORY_H

#include "runtime/driver.h"

gpucc_status cuda_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                           size_t bytes);
gpucc_status cuda_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                          size_t bytes);
bool cuda_knows_address(const Device *device, const void *address);
gpucc_status cuda_allocate_on_host(const Device *device, void **pointer, size_t bytes);
gpucc_status cuda_copy(const Device *device, void *queue, const Box *box, bool blocks,
                       Timer *timer);
void cuda_connect(const Device *device, const Device *peer);
gpucc_status cuda_fill(const Device *device, void *queue, const Fill *fill, Timer *timer);

#endif
