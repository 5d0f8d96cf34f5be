// A GPU's driver reports a fault long after the launch, and does not say in which kernel. So each
// wait starts a new epoch, each kernel notes the epoch of its latest launch, and a fault is blamed
// on the kernels that were launched since the last wait that succeeded.
#ifndef RUNTIME_SUSPECTS_H
#define RUNTIME_SUSPECTS_H

#include "runtime/driver.h"

#include <pthread.h>
#include <stdatomic.h>

// The first member of what a driver keeps for a loaded kernel.
typedef struct Suspect {
  struct Suspect *next;
  const void *image;
  const char *name;
  _Atomic uint64_t epoch;
} Suspect;

// The kernels that are loaded on one device.
typedef struct {
  const Device *device;
  _Atomic uint64_t epoch, oldest_unfinished_epoch;
  pthread_mutex_t lock; // guards `first`
  Suspect *first;
} Suspects;

void suspects_start(Suspects *suspects, const Device *device);

// Makes the function's `state`: `state_bytes` that begin with a Suspect, and are otherwise zero.
gpucc_status suspects_add(Suspects *suspects, const void *image, Function *function,
                          size_t state_bytes);

// Releases the states of an image's kernels.
void suspects_forget(Suspects *suspects, const void *image);

static inline void suspects_note_launch(Suspects *suspects, Suspect *kernel) {
  atomic_store_explicit(&kernel->epoch, suspects->epoch, memory_order_relaxed);
}

// Call the first before a wait, and the second, with the first's result, if the wait found no
// fault.
uint64_t suspects_begin_wait(Suspects *suspects);
void suspects_acquit(Suspects *suspects, uint64_t epoch);

// Sets the message to "kernel 'a' or 'b' faulted on device ...", from the unfinished kernels of
// `count` devices, and returns whether there are any.
bool suspects_accuse(Suspects *suspects, int count);

// Sets the message of a fault after which the driver refuses all work. `reporter` heard of it, and
// it happened on one of the `count` devices of `suspects`.
gpucc_status suspects_blame(Suspects *suspects, int count, const Device *reporter,
                            const char *reason);

#endif
