// What the runtime keeps for each AMD GPU, and how a call makes one HIP's current device.
#ifndef RUNTIME_HIP_CURRENT_H
#define RUNTIME_HIP_CURRENT_H

#include "runtime/event_pair.h"
#include "runtime/hip/api.h"
#include "runtime/suspects.h"

enum { HIP_PROCESSOR_BYTES = 32 };

typedef struct {
  int ordinal;
  char processor[HIP_PROCESSOR_BYTES]; // such as "gfx942"
  unsigned has_host_atomics;
  atomic_bool has_streams; // besides the default one
  atomic_bool has_tried_peer[MAX_DEVICES];
  Suspects *suspects;
  EventClock clock;
} HipDevice;

// Gives `device` the state of HIP's next GPU.
HipDevice *hip_add_device(Device *device);

// From now on, an abort first names the unfinished kernels and prints their output. The caller
// holds loading_lock.
void hip_watch_for_abort(void);

// Makes the device current for the thread. `*displaced` is the one that was; call hip_leave with it
// whatever the result.
HipResult hip_enter(const Device *device, int *displaced);

// Puts back the program's device, and turns `result` into a status and a message.
gpucc_status hip_leave(const Device *device, int displaced, HipResult result);

// Evaluates `call`, which gives a HipResult, between those two.
#define ON_DEVICE(device, call)                                                                    \
  ({                                                                                               \
    int outer = 0;                                                                                 \
    HipResult entered = hip_enter(device, &outer);                                                 \
    hip_leave(device, outer, entered == hipSuccess ? (call) : entered);                            \
  })

// For a result that does not go to hip_leave. The program must not take it for one of its own.
bool hip_succeeds(HipResult result);

// A fault cuts a wait short, and the wait itself need not say so.
HipResult hip_after_wait(HipResult result);

// Puts back the program's device, and sets no message.
void hip_leave_quietly(const Device *device, int displaced);

// Waits for a stream, or ALL_QUEUES. Call it after hip_enter.
HipResult hip_wait(const Device *device, void *queue);

#endif
