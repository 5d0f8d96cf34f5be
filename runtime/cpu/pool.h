// The CPU device's queue of launches, and the threads that run their blocks.
#ifndef RUNTIME_CPU_POOL_H
#define RUNTIME_CPU_POOL_H

#include "runtime/driver.h"

// One for each processor that the program may use, or as GPUCC_CPU_THREADS says.
unsigned pool_size(void);

// Queues a launch of a function whose state is a CpuEntry. The threads start on first use.
gpucc_status pool_submit(const Device *device, const Function *function, const gpucc_config *config,
                         const void *const *arguments, Timer *timer);

// Waits for every launch that has been queued so far.
void pool_wait(void);

// Reports a kernel's fault, once. Launches that were queued behind it have been dropped.
gpucc_status pool_take_fault(void);

#endif
