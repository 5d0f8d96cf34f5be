// What is known of the memory that a copy or a fill reads or writes.
#ifndef RUNTIME_SIDE_H
#define RUNTIME_SIDE_H

#include "runtime/allocations.h"

// Where an address lies, if the program has not said. Should several devices have it, the second
// takes the one that has been asked.
enum { ANY_DEVICE = GPUCC_HOST - 1, LIKELY_USER = GPUCC_HOST - 2 };

typedef struct {
  Allocation allocation; // without a device, unless gpucc knows the memory
  Device *device;        // the one that can read and write it; null for the host's memory
} Side;

// Finds the "source" or the "destination" of work that `user` has been asked for, and checks its
// range. `index` is a device's, GPUCC_HOST, or one of the above.
gpucc_status side_locate(Side *side, const char *name, const Device *user, int index,
                         const void *start, size_t bytes);

#endif
