// Gives the program numbers in the place of objects, so that one that is stale or made up is an
// error, also while another thread is destroying its object.
#ifndef RUNTIME_HANDLES_H
#define RUNTIME_HANDLES_H

#include <gpucc/runtime.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// The lowest bits of a handle. A real pointer, such as a vendor's stream, has none of them set.
typedef enum { HANDLE_STREAM = 1, HANDLE_EVENT, HANDLE_DEFAULT_STREAM, HANDLE_KINDS } HandleKind;

typedef struct Slot {
  _Atomic uintptr_t handle; // 0 unless it is open
  atomic_uint users;
  void *object;
  uint32_t index;
  struct Slot *next_spare;
} Slot;

static inline void *as_handle(uintptr_t number) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nobody follows it.
  return (void *)number;
}

// Gives a closed slot for an object of a kind, which is a stream or an event.
gpucc_status slot_take(HandleKind kind, void *object, Slot **slot);
void slot_give_back(HandleKind kind, Slot *slot);

// From now on the object can be acquired, by the handle that this returns.
void *slot_open(HandleKind kind, Slot *slot);

// Null if the handle is not an open one of that kind. Otherwise the object lasts until the release.
Slot *slot_acquire(HandleKind kind, const void *handle);

static inline void slot_release(Slot *slot) {
  slot->users--;
}

// Acquires the next open slot from `*index` on, which starts as 0. Null at the end.
Slot *slot_acquire_next(HandleKind kind, uint32_t *index);

// Takes the place of a release, and waits for all other users. It returns false, at once, if
// another thread has closed the slot first.
bool slot_close(Slot *slot);

#endif
