// What the runtime keeps for each NVIDIA GPU, and how a call enters and leaves its context.
#ifndef RUNTIME_CUDA_CONTEXT_H
#define RUNTIME_CUDA_CONTEXT_H

#include "runtime/cuda/api.h"
#include "runtime/event_pair.h"
#include "runtime/suspects.h"

typedef struct {
  int handle;
  unsigned capability; // major * 10 + minor
  _Atomic(CudaContext) context;
  Suspects suspects;
  EventClock clock;
} CudaDevice;

// Makes the device's primary context current. `*displaced` is the program's own context, if it had
// another; call cuda_leave with it whatever the result.
CudaResult cuda_enter(const Device *device, CudaContext *displaced);

// Puts back the program's context, and turns `result` into a status and a message.
gpucc_status cuda_leave(const Device *device, CudaContext displaced, CudaResult result);

// Waits for the context's work, or just the default stream's. Call it after cuda_enter.
CudaResult cuda_wait(const Device *device, bool whole_context);

#endif
