// Copies and fills on OpenCL devices.
#ifndef RUNTIME_OPENCL_COPY_H
#define RUNTIME_OPENCL_COPY_H

#include "runtime/opencl/device.h"

// Queues a copy, with no regard for other queues. Unless it blocks, `from` must stay as it is until
// the queue has finished. `event` may be null.
gpucc_status opencl_copy_range(const OpenclDevice *state, const OpenclQueue *queue, void *to,
                               const void *from, size_t bytes, bool blocks, ClEvent *event);

// The Driver's.
gpucc_status opencl_copy(const Device *device, void *queue, const Box *box, bool blocks,
                         Timer *timer);
gpucc_status opencl_fill(const Device *device, void *queue, const Fill *fill, Timer *timer);

#endif
