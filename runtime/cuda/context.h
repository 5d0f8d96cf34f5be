// What the runtime keeps for each NVIDIA GPU, and how a call enters and leaves its context.
#ifndef RUNTIME_CUDA_CONTEXT_H
#define RUNTIME_CUDA_CONTEXT_H

#include "runtime/cuda/api.h"
#include "runtime/driver.h"

#include <pthread.h>
#include <stdatomic.h>

// The driver reports a fault long after the launch, and does not say in which kernel. So each sync
// starts a new epoch, each kernel notes the epoch of its latest launch, and a fault is blamed on
// the kernels that were launched since the last sync that succeeded.
typedef struct CudaKernel {
  struct CudaKernel *next;
  CudaModule module;
  CudaFunction function;
  _Atomic uint64_t epoch;
  _Atomic bool has_all_shared_memory;
  char name[];
} CudaKernel;

typedef struct {
  int handle;
  unsigned capability; // major * 10 + minor
  _Atomic(CudaContext) context;
  _Atomic uint64_t epoch, oldest_unfinished_epoch;
  pthread_mutex_t lock; // guards `kernels`
  CudaKernel *kernels;
} CudaDevice;

// Makes the device's primary context current. `*displaced` is the program's own context, if it had
// another; call cuda_leave with it whatever the result.
CudaResult cuda_enter(const Device *device, CudaContext *displaced);

// Puts back the program's context, and turns `result` into a status and a message.
gpucc_status cuda_leave(const Device *device, CudaContext displaced, CudaResult result);

// Waits for the context's work, or just the default stream's. Call it after cuda_enter.
CudaResult cuda_wait(const Device *device, bool whole_context);

#endif
