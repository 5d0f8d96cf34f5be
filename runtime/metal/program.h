// Metal libraries, and the pipelines of their kernels. These are the Driver's functions.
#ifndef RUNTIME_METAL_PROGRAM_H
#define RUNTIME_METAL_PROGRAM_H

#include "runtime/metal/device.h"

typedef struct MetalKernel {
  struct MetalKernel *next; // in its program
  Object pipeline;
  FaultWord fault; // guarded by the device's lock
} MetalKernel;

unsigned metal_rank_image(const Device *device, const FatbinImage *image);
gpucc_status metal_load_image(const Device *device, const FatbinImage *image, void **loaded);
gpucc_status metal_unload_image(const Device *device, void *loaded);
gpucc_status metal_load_function(const Device *device, void *loaded, Function *function);

#endif
