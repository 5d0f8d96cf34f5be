// A Metal device's work, in order. For all but the last two functions, the caller has entered it.
#ifndef RUNTIME_METAL_QUEUE_H
#define RUNTIME_METAL_QUEUE_H

#include "runtime/metal/device.h"

// Both belong to the pool.
typedef struct {
  Object commands, encoder;
} MetalPass;

gpucc_status metal_start_queue(MetalDevice *state);

// Begins work that follows all earlier work. After a success, the caller must call metal_submit,
// because Metal ends the process if an encoder is dropped unfinished.
gpucc_status metal_begin(const Device *device, MetalPass *pass);

// Starts the work. `kernel` must last until metal_finish.
void metal_submit(MetalDevice *state, MetalPass pass, const char *kernel, Timer *timer);

// Waits for all work, and keeps the first fault in it.
void metal_finish(const Device *device);

// As metal_enter and then metal_finish, but other threads can launch during most of the wait.
gpucc_status metal_enter_when_idle(const Device *device);

void metal_read_timer(const Device *device, Timer *timer);

#endif
