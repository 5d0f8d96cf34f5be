// An OpenCL device's queues. Unless it says otherwise, the caller holds the device's lock.
#ifndef RUNTIME_OPENCL_QUEUE_H
#define RUNTIME_OPENCL_QUEUE_H

#include "runtime/opencl/device.h"

extern const QueueFunctions OPENCL_QUEUES;

static inline OpenclQueue *opencl_queue(OpenclDevice *state, void *queue) {
  return queue ? queue : &state->queue;
}

gpucc_status opencl_create_queue(const OpenclDevice *state, ClQueue *handle);

// Call it before a command is queued. It makes the queue follow what it must.
gpucc_status opencl_begin(OpenclDevice *state, OpenclQueue *queue);

// Gives the queue a marker after all of its commands.
gpucc_status opencl_mark(OpenclQueue *queue);

// Makes the queue's later commands follow all that `other` has so far.
gpucc_status opencl_follow_queue(OpenclQueue *queue, OpenclQueue *other);

// Whether a wait for the queue has to look for faults.
bool opencl_may_follow_report(const OpenclDevice *state, const OpenclQueue *queue);

// Waits for all queues, and keeps the lock.
gpucc_status opencl_finish_all(OpenclDevice *state);

// As the Driver's `sync`, without the lock. Unless it `takes_fault`, one stays to be reported.
gpucc_status opencl_sync(const Device *device, void *queue, bool takes_fault);

#endif
