// Each queues a product on the default stream of the current device.
#ifndef LAUNCH_H
#define LAUNCH_H

#include "problem.h"

#include <gpucc/runtime.h>

#include <stdbool.h>

typedef struct {
  gpucc_config config;
  int stages;
} PortableLaunch;

PortableLaunch plan_portable_launch(const Problem *problem);
gpucc_status multiply_portably(const Problem *problem);

// Whether the device is a Hopper, and its copy engine can take the matrices.
bool suits_hopper(const Problem *problem);
gpucc_status multiply_on_hopper(const Problem *problem);

#endif
