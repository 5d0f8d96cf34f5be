// Lets PoCL's queues run empty before `exit` tears that driver down.
#ifndef RUNTIME_OPENCL_EXIT_H
#define RUNTIME_OPENCL_EXIT_H

#include "runtime/opencl/program.h"

// Call it with the lock, before the kernel is queued with blocks of so many threads.
gpucc_status opencl_watch_for_exit(const OpenclDevice *state, OpenclKernel *kernel, size_t threads);

#endif
