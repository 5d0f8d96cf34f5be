// The Driver's `launch` for Metal.
#ifndef RUNTIME_METAL_LAUNCH_H
#define RUNTIME_METAL_LAUNCH_H

#include "runtime/driver.h"

gpucc_status metal_launch(const Device *device, void *queue, const Function *function,
                          const gpucc_config *config, const void *const *arguments, Timer *timer);

#endif
