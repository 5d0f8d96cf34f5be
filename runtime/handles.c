// A handle is a serial number, a slot's index and a kind. Slots are reused and never freed, so to
// acquire one takes no lock.
#include "runtime/handles.h"

#include "runtime/error.h"
#include "runtime/locks.h"

#include <stdlib.h>
#include <unistd.h>

enum {
  MAX_SLOTS = 1 << 20,
  CHUNK_SLOTS = 1 << 10,
  CLOSE_POLL_MICROSECONDS = 50,
};

typedef struct {
  Slot *chunks[MAX_SLOTS / CHUNK_SLOTS];
  _Atomic uint32_t count; // of the slots that have ever been taken
  Slot *spare;            // guarded by tables_lock
} Table;

static Table tables[HANDLE_EVENT + 1];
static _Atomic uintptr_t last_serial;

static Slot *slot_at(HandleKind kind, uint32_t index) {
  const Table *table = &tables[kind];
  return index < table->count ? &table->chunks[index / CHUNK_SLOTS][index % CHUNK_SLOTS] : NULL;
}

static gpucc_status add_spare_locked(Table *table) {
  uint32_t index = table->count;
  if (index == MAX_SLOTS) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "there are %d already, which is the limit", MAX_SLOTS);
  }
  Slot **chunk = &table->chunks[index / CHUNK_SLOTS];
  if (!*chunk) {
    *chunk = calloc(CHUNK_SLOTS, sizeof(Slot));
  }
  if (!*chunk) {
    return FAIL_HOST_MEMORY();
  }
  table->spare = &(*chunk)[index % CHUNK_SLOTS];
  table->spare->index = index;
  table->count++;
  return GPUCC_OK;
}

gpucc_status slot_take(HandleKind kind, void *object, Slot **slot) {
  Table *table = &tables[kind];
  pthread_mutex_lock(&tables_lock);
  gpucc_status status = table->spare ? GPUCC_OK : add_spare_locked(table);
  if (status == GPUCC_OK) {
    *slot = table->spare;
    table->spare = (*slot)->next_spare;
    (*slot)->object = object;
  }
  pthread_mutex_unlock(&tables_lock);
  return status;
}

void slot_give_back(HandleKind kind, Slot *slot) {
  pthread_mutex_lock(&tables_lock);
  slot->next_spare = tables[kind].spare;
  tables[kind].spare = slot;
  pthread_mutex_unlock(&tables_lock);
}

void *slot_open(HandleKind kind, Slot *slot) {
  uintptr_t handle = (++last_serial * MAX_SLOTS + slot->index) * HANDLE_KINDS + kind;
  slot->handle = handle;
  return as_handle(handle);
}

// Either this sees that the slot is closed, or whoever closes it sees the user.
Slot *slot_acquire(HandleKind kind, const void *handle) {
  uintptr_t number = (uintptr_t)handle;
  Slot *slot = slot_at(kind, number / HANDLE_KINDS % MAX_SLOTS);
  if (!slot || number % HANDLE_KINDS != kind) {
    return NULL;
  }
  slot->users++;
  if (slot->handle != number) {
    slot_release(slot);
    return NULL;
  }
  return slot;
}

Slot *slot_acquire_next(HandleKind kind, uint32_t *index) {
  Slot *acquired = NULL;
  for (const Slot *slot = NULL; !acquired && (slot = slot_at(kind, *index)); ++*index) {
    acquired = slot_acquire(kind, as_handle(slot->handle));
  }
  return acquired;
}

bool slot_close(Slot *slot) {
  bool was_open = atomic_exchange(&slot->handle, 0) != 0;
  slot_release(slot);
  while (was_open && slot->users > 0) {
    usleep(CLOSE_POLL_MICROSECONDS);
  }
  return was_open;
}

// The other threads are gone.
static void forget_users_in_child(void) {
  for (HandleKind kind = HANDLE_STREAM; kind <= HANDLE_EVENT; kind++) {
    for (uint32_t i = 0; i < tables[kind].count; i++) {
      slot_at(kind, i)->users = 0;
    }
  }
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(NULL, NULL, forget_users_in_child);
}
