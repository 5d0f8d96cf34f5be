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
  atomic_bool has_streams; // besides the default one
  atomic_bool has_tried_peer[MAX_DEVICES];
  Suspects suspects;
  EventClock clock;
} CudaDevice;

// Gives the device's primary context, which this starts if need be.
CudaResult cuda_context(const Device *device, CudaContext *context);

// Makes the device's primary context current. `*displaced` is the program's own context, if it had
// another; call cuda_leave with it whatever the result.
CudaResult cuda_enter(const Device *device, CudaContext *displaced);

// Puts back the program's context, and turns `result` into a status and a message.
gpucc_status cuda_leave(const Device *device, CudaContext displaced, CudaResult result);

// Evaluates `call`, which gives a CudaResult, between those two.
#define IN_CONTEXT(device, call)                                                                   \
  ({                                                                                               \
    CudaContext outer = NULL;                                                                      \
    CudaResult entered = cuda_enter(device, &outer);                                               \
    cuda_leave(device, outer, entered == CUDA_SUCCESS ? (call) : entered);                         \
  })

// Waits for a stream, or ALL_QUEUES. Call it after cuda_enter.
CudaResult cuda_wait(const Device *device, void *queue);

#endif
