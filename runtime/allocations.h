// The record of live allocations, which tells which device an address belongs to.
#ifndef RUNTIME_ALLOCATIONS_H
#define RUNTIME_ALLOCATIONS_H

#include "runtime/driver.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
  Device *device;
  uintptr_t start;
  size_t size;
  bool is_variable; // part of an image, and not from gpucc_alloc
} Allocation;

// Returns false if the host is out of memory.
bool allocations_add(Allocation allocation);

// Returns false if another thread has removed it first.
bool allocations_remove(Allocation allocation);

// Finds the allocation on `device` that holds `address`.
bool allocations_find(const Device *device, const void *address, Allocation *found);

typedef struct AllocationNode AllocationNode;
typedef _Atomic(const AllocationNode *) AllocationHint;

// The start of the live allocation from gpucc_alloc that surely holds `address`, or 0. It is fast
// enough for a launch. `hint` keeps an answer for the next call; it starts as null, and serves one
// device.
uintptr_t allocations_owner(const Device *device, uintptr_t address, AllocationHint *hint);

#endif
