// A table of the addresses at which trusted allocations start, which is what most pointers are. A
// launch reads it in line and without a lock.
//
// The driver's call drives it out of the caches, so neighbours are kept together: a word has a bit
// for each possible start in a page of addresses, and the pages of a window have adjacent words.
#ifndef RUNTIME_STARTS_H
#define RUNTIME_STARTS_H

#include "runtime/driver.h"

#include <limits.h>

enum {
  STARTS_PER_WORD = 16,
  START_PAGE_BYTES = STARTS_PER_WORD * ALLOCATION_ALIGNMENT,
  START_WINDOW_BITS = 14, // of the number of a page in its window
  START_WINDOW_PAGES = 1 << START_WINDOW_BITS,
  START_TABLES = 2, // A page whose word is taken in each is left out.
};

// Above the bits of its starts, a word has a tag that names its window and its device.
extern __attribute__((
    visibility("hidden"))) _Atomic uint64_t start_words[START_TABLES][START_WINDOW_PAGES];

typedef struct {
  size_t index;
  uint64_t tag, bit; // both in their place in the word
} StartPlace;

// Fibonacci hashing, which spreads evenly spaced numbers evenly.
static inline size_t hash_number(uint64_t number, unsigned bits) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return number * golden_ratio >> (sizeof number * CHAR_BIT - bits);
}

static inline StartPlace start_place(const Device *device, uintptr_t address) {
  uint64_t page = address / START_PAGE_BYTES;
  uint64_t tag = page / START_WINDOW_PAGES * MAX_DEVICES + (unsigned)device->index;
  return (StartPlace){(page + hash_number(tag, START_WINDOW_BITS)) % START_WINDOW_PAGES,
                      tag << STARTS_PER_WORD,
                      (uint64_t)1 << address / ALLOCATION_ALIGNMENT % STARTS_PER_WORD};
}

static inline uint64_t start_tag_of(uint64_t word) {
  return word >> STARTS_PER_WORD << STARTS_PER_WORD;
}

static inline bool is_start(const Device *device, uintptr_t address) {
  StartPlace place = start_place(device, address);
  for (int table = 0; address % ALLOCATION_ALIGNMENT == 0 && table < START_TABLES; table++) {
    uint64_t word = start_words[table][place.index];
    if (start_tag_of(word) == place.tag && (word & place.bit)) {
      return true;
    }
  }
  return false;
}

// The caller holds tables_lock.
void starts_add_locked(const Device *device, uintptr_t address);
void starts_remove_locked(const Device *device, uintptr_t address);

#endif
