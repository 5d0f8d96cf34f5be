// An OpenCL device's memory. The caller holds the device's lock, except to copy.
#ifndef RUNTIME_OPENCL_MEMORY_H
#define RUNTIME_OPENCL_MEMORY_H

#include "runtime/opencl/device.h"

// The address is a multiple of ALLOCATION_ALIGNMENT. A failure leaves `*pointer` alone.
gpucc_status opencl_allocate(OpenclDevice *state, void **pointer, size_t bytes);
gpucc_status opencl_release(OpenclDevice *state, void *pointer);

// Queues a copy. Unless it blocks, `from` must stay as it is until the queue has finished.
gpucc_status opencl_copy(const OpenclDevice *state, void *to, const void *from, size_t bytes,
                         bool blocks, Timer *timer);

// The log starts as the host's. It changes hands in the order of the queue.
gpucc_status opencl_allocate_log(OpenclDevice *state, void **pointer, size_t bytes);
gpucc_status opencl_give_log_to_device(OpenclDevice *state);
gpucc_status opencl_give_log_to_host(OpenclDevice *state);

// Tells the driver that a kernel may use any allocation, which it cannot see from arguments that
// are integers. `*declared` is the kernel's note of what it has been told, and starts as 0. The
// device must have an allocation, because some drivers refuse an empty list.
gpucc_status opencl_declare_memory(const OpenclDevice *state, ClKernel kernel, uint64_t *declared);

#endif
