// Lets PoCL's queues run empty before `exit` tears that driver down. For another driver these
// functions do nothing.
#ifndef RUNTIME_OPENCL_EXIT_H
#define RUNTIME_OPENCL_EXIT_H

#include "runtime/opencl/device.h"

// Call it whenever a thread uses the device.
void opencl_watch_main_thread(const OpenclDevice *state);

// Call it before a kernel is queued, with the lock.
gpucc_status opencl_watch_for_exit(const OpenclDevice *state, const OpenclQueue *queue);

#endif
