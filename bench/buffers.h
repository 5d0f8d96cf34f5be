// A case's arguments on the device. Any failure ends the program.
#ifndef BENCH_BUFFERS_H
#define BENCH_BUFFERS_H

#include "bench/data.h"

typedef struct {
  const Case *row;
  size_t count;
  Value values[MAX_ARGUMENTS];
  gpucc_argument described[MAX_ARGUMENTS]; // for gpucc_launch
  void *addresses[MAX_ARGUMENTS];          // for cuLaunchKernel
} Buffers;

// A copy of the outputs, on the device.
typedef struct {
  void *outputs[MAX_ARGUMENTS];
} Snapshot;

// From worst to best. Close is within the case's tolerance.
typedef enum { FAR, CLOSE, SAME_BITS } Likeness;

// Each buffer is an allocation of its own.
void buffers_create(Buffers *buffers, const Case *row);
void buffers_release(Buffers *buffers);

// Gives the outputs their first values again.
void buffers_reset(const Buffers *buffers);

Snapshot snapshot_take(const Buffers *buffers);
Likeness snapshot_compare(const Snapshot *snapshot, const Buffers *buffers);
void snapshot_release(Snapshot *snapshot);

#endif
