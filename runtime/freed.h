// The record of the latest few thousand allocations to be freed, as far as gpucc has not used their
// addresses again.
#ifndef RUNTIME_FREED_H
#define RUNTIME_FREED_H

#include "runtime/allocations.h"

// For these two the caller holds tables_lock. The second is for addresses that are in use again.
void freed_add_locked(const Allocation *allocation);
void freed_forget_locked(uintptr_t start, size_t size);

// Finds the freed allocation around an address, unless another allocator has given that out since.
// `user` is the device that is to use it. The kind is unknown unless a pool still has the memory.
bool freed_find(const Device *user, const void *address, Allocation *found);

#endif
