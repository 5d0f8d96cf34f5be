// The record of live allocations, which tells which device an address belongs to.
#ifndef RUNTIME_ALLOCATIONS_H
#define RUNTIME_ALLOCATIONS_H

#include "runtime/starts.h"

#include <stdatomic.h>
#include <stdint.h>

// A bit for each device's index.
typedef uint64_t DeviceSet;

typedef struct {
  Device *device;
  uintptr_t start;
  size_t size;
  gpucc_memory_kind kind;
  struct Block *block; // of the pool
  DeviceSet borrowers; // the other devices that have queued work on it
} Allocation;

static inline void *start_of(const Allocation *allocation) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer before.
  return (void *)allocation->start;
}

// Returns false if the host is out of memory.
bool allocations_add(Allocation allocation);

// Returns false if another thread has removed it first. Unless it is wrapped, it counts as freed.
bool allocations_remove(Allocation allocation);

// Finds the allocation on `device` that holds `address`, or any that overlaps a range.
bool allocations_find(const Device *device, const void *address, Allocation *found);
bool allocations_find_range(const Device *device, uintptr_t start, size_t size, Allocation *found);

// Returns how many devices have an allocation that holds `address`, and gives that of the device
// whose index is `preferred` if it is among them.
int allocations_find_everywhere(const void *address, int preferred, Allocation *found);

// Notes that `borrower` is about to queue work on it. Its own device is no borrower.
void allocations_lend(const Allocation *allocation, const Device *borrower);

typedef struct AllocationNode AllocationNode;
typedef _Atomic(const AllocationNode *) AllocationHint;

uintptr_t allocations_follow_hints(const Device *device, uintptr_t address, AllocationHint *hint);

// The start of the live allocation that surely holds `address`, or 0. It must be one that gpucc has
// made, and that the device's kernels can reach. It is fast enough for a launch. `hint` keeps an
// answer for the next call; it starts as null, and serves one device.
static inline uintptr_t allocations_owner(const Device *device, uintptr_t address,
                                          AllocationHint *hint) {
  return is_start(device, address) ? address : allocations_follow_hints(device, address, hint);
}

#endif
