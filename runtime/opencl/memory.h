// An OpenCL device's memory. The caller holds the device's lock.
#ifndef RUNTIME_OPENCL_MEMORY_H
#define RUNTIME_OPENCL_MEMORY_H

#include "runtime/opencl/device.h"

// As the Driver's functions. A failure leaves `*pointer` alone.
gpucc_status opencl_allocate(OpenclDevice *state, gpucc_memory_kind kind, void **pointer,
                             size_t bytes);
gpucc_status opencl_release(OpenclDevice *state, gpucc_memory_kind kind, void *pointer);
gpucc_status opencl_wrap(OpenclDevice *state, void *pointer);

// The log starts as the host's. It goes to the device for a kernel on `queue`, and back once no
// queue has such a kernel left.
gpucc_status opencl_allocate_log(OpenclDevice *state, void **pointer, size_t bytes);
gpucc_status opencl_give_log_to_device(OpenclDevice *state, OpenclQueue *queue);
gpucc_status opencl_give_log_to_host(OpenclDevice *state);

// Tells the driver that a kernel may use any allocation, which it cannot see from arguments that
// are integers. `*declared` is the kernel's note of what it has been told, and starts as 0. The
// device must have an allocation, because some drivers refuse an empty list.
gpucc_status opencl_declare_memory(const OpenclDevice *state, ClKernel kernel, uint64_t *declared);

#endif
