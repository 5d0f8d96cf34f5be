// The table of the memory that arrays describe, by numbers that are never reused.
#ifndef LIBS_ARRAY_STORAGE_H
#define LIBS_ARRAY_STORAGE_H

#include "libs/array/layout.h"

typedef struct {
  Span span;
  int device;
  void *allocation; // null unless the library has allocated it
  void (*release)(void *context);
  void *context;
} Storage;

// The new storage has one reference.
gpucc_status storage_add(const Storage *storage, uint64_t *number);

// These give false if the number names no living storage.
bool storage_find(uint64_t number, Storage *storage);
bool storage_retain(uint64_t number);

// Takes a reference away. After the last one the number is dead, and the caller gets what it must
// release.
bool storage_drop(uint64_t number, bool *was_last, Storage *storage);

#endif
