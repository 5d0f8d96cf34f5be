// Launches on an OpenCL device.
#ifndef RUNTIME_OPENCL_LAUNCH_H
#define RUNTIME_OPENCL_LAUNCH_H

#include "runtime/opencl/device.h"

// The Driver's `launch`.
gpucc_status opencl_launch(const Device *device, void *queue, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer);

// For a queue that has finished for good. The caller holds the device's lock.
void opencl_spare_argument_block(OpenclDevice *state, OpenclQueue *queue);

#endif
