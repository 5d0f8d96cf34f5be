// A hash table of the addresses at which trusted allocations start, which is what most pointers
// are. A launch reads it in line and without a lock. allocations.c writes it.
#ifndef RUNTIME_STARTS_H
#define RUNTIME_STARTS_H

#include "runtime/driver.h"

#include <limits.h>

enum { START_SET_BITS = 13, STARTS_PER_SET = 4 };

// Each is a start, plus its device's index, or 0. One that finds its set full is left out.
typedef struct {
  _Alignas(STARTS_PER_SET * sizeof(uintptr_t)) _Atomic uintptr_t entries[STARTS_PER_SET];
} StartSet;
_Static_assert(MAX_DEVICES <= ALLOCATION_ALIGNMENT, "an index must fit in a start's zeros");

extern __attribute__((visibility("hidden"))) StartSet start_sets[1 << START_SET_BITS];

// Fibonacci hashing, which spreads evenly spaced addresses evenly.
static inline size_t hash_address(uintptr_t address, unsigned bits) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return address / ALLOCATION_ALIGNMENT * golden_ratio >> (sizeof(uint64_t) * CHAR_BIT - bits);
}

// It has no branch for each entry, which the processor could not predict.
static inline bool is_start(const Device *device, uintptr_t address) {
  const _Atomic uintptr_t *set = start_sets[hash_address(address, START_SET_BITS)].entries;
  uintptr_t entry = address + (unsigned)device->index;
  unsigned matches = (set[0] == entry) + (set[1] == entry) + (set[2] == entry) + (set[3] == entry);
  return address % ALLOCATION_ALIGNMENT == 0 && matches > 0;
}

#endif
