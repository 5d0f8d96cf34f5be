// SPIR-V images as OpenCL programs, and their kernels. These are the Driver's functions.
#ifndef RUNTIME_OPENCL_PROGRAM_H
#define RUNTIME_OPENCL_PROGRAM_H

#include "runtime/opencl/device.h"

// The device's lock guards what changes in it.
typedef struct OpenclKernel {
  struct OpenclKernel *next; // in its program
  ClKernel handle;
  uint64_t declared_memory; // see opencl_declare_memory
  size_t watched_threads;   // for exit.c
  FaultWord fault;
} OpenclKernel;

unsigned opencl_rank_image(const Device *device, const FatbinImage *image);
gpucc_status opencl_load_image(const Device *device, const FatbinImage *image, void **loaded);
gpucc_status opencl_unload_image(const Device *device, void *loaded);
gpucc_status opencl_load_function(const Device *device, void *loaded, Function *function);

#endif
