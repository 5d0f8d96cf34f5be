// Has the driver compile a SPIR-V image.
#ifndef RUNTIME_OPENCL_BUILD_H
#define RUNTIME_OPENCL_BUILD_H

#include "runtime/opencl/device.h"

// The device must have its context. The message of a failure has the driver's log.
gpucc_status opencl_build(const OpenclDevice *state, const FatbinImage *image, ClProgram *program);

#endif
