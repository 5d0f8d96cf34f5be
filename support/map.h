// A hash table from pointers to numbers, also used as a set. It cannot be iterated, so the order of
// addresses never reaches an output.
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const void *key;
  uint64_t value;
} MapEntry;

// All zeros is an empty one.
typedef struct {
  MapEntry *entries;
  size_t count, capacity;
} Map;

// 0 for a key that is absent.
uint64_t map_get(const Map *map, const void *key);
void map_set(Map *map, const void *key, uint64_t value);

bool map_has(const Map *map, const void *key);

// Returns true if the key is new.
bool map_add(Map *map, const void *key);

#endif
