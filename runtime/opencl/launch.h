// Launches on an OpenCL device.
#ifndef RUNTIME_OPENCL_LAUNCH_H
#define RUNTIME_OPENCL_LAUNCH_H

#include "runtime/driver.h"

// The Driver's `launch`.
gpucc_status opencl_launch(const Device *device, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer);

#endif
