// A Metal device's work, in order. For all but the last function, the caller has entered it.
#ifndef RUNTIME_METAL_QUEUE_H
#define RUNTIME_METAL_QUEUE_H

#include "runtime/metal/device.h"

// A place in the device's work is the number of command buffers before it.
typedef struct {
  uint64_t end;
} MetalStream;

typedef enum { METAL_COMPUTE, METAL_BLIT } MetalPassKind;

// Both belong to the pool.
typedef struct {
  Object commands, encoder;
} MetalPass;

gpucc_status metal_start_queue(MetalDevice *state);

// Begins work that follows all earlier work. After a success, the caller must call metal_submit,
// because Metal ends the process if an encoder is dropped unfinished.
gpucc_status metal_begin(const Device *device, MetalPassKind kind, MetalPass *pass);

// Starts the work. `kernel` must last until it has been waited for.
void metal_submit(MetalDevice *state, MetalStream *stream, MetalPass pass, const char *kernel,
                  Timer *timer);

// The place after the work of a queue, or ALL_QUEUES.
uint64_t metal_end_of(const MetalDevice *state, const void *queue);

// The command buffer before a place, or null if that has been waited for.
Object metal_retain_pending(MetalDevice *state, uint64_t place);

bool metal_has_reached(const Device *device, uint64_t place);

// Wait up to a place, or for all work, and keep the first fault. Other threads can enter during
// most of the wait.
void metal_wait_until(const Device *device, uint64_t place);
void metal_finish(const Device *device);

void metal_read_timer(const Device *device, Timer *timer);

#endif
