// Writes the table of starts. A word changes in one step, so a reader sees no tag with another's
// bits.
#include "runtime/starts.h"

_Static_assert((uint64_t)MAX_DEVICES << STARTS_PER_WORD <=
                   (uint64_t)START_PAGE_BYTES * START_WINDOW_PAGES,
               "a word must have room for any tag");

_Atomic uint64_t start_words[START_TABLES][START_WINDOW_PAGES];

void starts_add_locked(const Device *device, uintptr_t address) {
  StartPlace place = start_place(device, address);
  for (int table = 0; address % ALLOCATION_ALIGNMENT == 0 && table < START_TABLES; table++) {
    _Atomic uint64_t *word = &start_words[table][place.index];
    if (*word == 0 || start_tag_of(*word) == place.tag) {
      *word |= place.tag | place.bit;
      return;
    }
  }
}

void starts_remove_locked(const Device *device, uintptr_t address) {
  StartPlace place = start_place(device, address);
  for (int table = 0; address % ALLOCATION_ALIGNMENT == 0 && table < START_TABLES; table++) {
    _Atomic uint64_t *word = &start_words[table][place.index];
    if (start_tag_of(*word) == place.tag) {
      uint64_t rest = *word & ~place.bit;
      *word = rest == place.tag ? 0 : rest;
    }
  }
}
