// Launches on a CPU device.
#ifndef RUNTIME_CPU_LAUNCH_H
#define RUNTIME_CPU_LAUNCH_H

#include "runtime/driver.h"

// The Driver's `launch`, for a function whose state is a CpuEntry.
gpucc_status cpu_launch(const Device *device, void *queue, const Function *function,
                        const gpucc_config *config, const void *const *arguments, Timer *timer);

#endif
