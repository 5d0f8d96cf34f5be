// The threads that do a CPU device's jobs.
#ifndef RUNTIME_CPU_WORKERS_H
#define RUNTIME_CPU_WORKERS_H

#include "runtime/cpu/guard.h"
#include "runtime/cpu/queue.h"

typedef struct {
  char *bytes;
  size_t size;
} Region;

struct Worker {
  const Device *device;
  Region shared, scratch;
  Guard guard;
};

// For each device: one for each processor that the program may use, or as GPUCC_CPU_THREADS says.
unsigned workers_wanted(void);

// As queue_submit. The device's threads start on first use.
gpucc_status workers_submit(const Device *device, void *queue, Job *job);

#endif
