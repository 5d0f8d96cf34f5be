// A number's lower half is its slot in the table, and the upper counts the uses of that slot.
#include "libs/array/storage.h"

#include "libs/array/errors.h"

#include <pthread.h>
#include <stdlib.h>

enum { HALF_BITS = 32, FIRST_CAPACITY = 64 };
static const uint32_t NO_SLOT = UINT32_MAX;

typedef struct {
  Storage storage;
  uint64_t references; // 0 while the slot is free
  uint32_t uses, next_free;
} Slot;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Slot *slots;
static uint32_t slot_count, capacity;
static uint32_t first_free = UINT32_MAX;

static bool grow(void) {
  uint32_t wanted = capacity > 0 ? 2 * capacity : FIRST_CAPACITY;
  Slot *larger = wanted > capacity ? realloc(slots, wanted * sizeof *slots) : NULL;
  if (larger) {
    slots = larger;
    capacity = wanted;
  }
  return larger != NULL;
}

static Slot *take_slot(void) {
  if (first_free != NO_SLOT) {
    Slot *slot = &slots[first_free];
    first_free = slot->next_free;
    return slot;
  }
  if (slot_count == capacity && !grow()) {
    return NULL;
  }
  slots[slot_count] = (Slot){0};
  return &slots[slot_count++];
}

gpucc_status storage_add(const Storage *storage, uint64_t *number) {
  pthread_mutex_lock(&lock);
  Slot *slot = take_slot();
  if (slot) {
    *slot = (Slot){*storage, .references = 1, .uses = slot->uses + 1};
    *number = (uint64_t)slot->uses << HALF_BITS | (uint64_t)(slot - slots);
  }
  pthread_mutex_unlock(&lock);
  return slot ? GPUCC_OK : NO_HOST_MEMORY();
}

static Slot *living_slot(uint64_t number) {
  Slot *slot = (uint32_t)number < slot_count ? &slots[(uint32_t)number] : NULL;
  return slot && slot->references > 0 && slot->uses == number >> HALF_BITS ? slot : NULL;
}

bool storage_find(uint64_t number, Storage *storage) {
  pthread_mutex_lock(&lock);
  const Slot *slot = living_slot(number);
  if (slot) {
    *storage = slot->storage;
  }
  pthread_mutex_unlock(&lock);
  return slot != NULL;
}

bool storage_retain(uint64_t number) {
  pthread_mutex_lock(&lock);
  Slot *slot = living_slot(number);
  if (slot) {
    slot->references++;
  }
  pthread_mutex_unlock(&lock);
  return slot != NULL;
}

bool storage_drop(uint64_t number, bool *was_last, Storage *storage) {
  pthread_mutex_lock(&lock);
  Slot *slot = living_slot(number);
  *was_last = slot && --slot->references == 0;
  if (*was_last) {
    *storage = slot->storage;
  }
  // A slot whose count of uses would wrap round is retired.
  if (*was_last && slot->uses < UINT32_MAX) {
    slot->next_free = first_free;
    first_free = (uint32_t)number;
  }
  pthread_mutex_unlock(&lock);
  return slot != NULL;
}
