// Open addressing with linear probing, in a table that is at most half full.
#include "support/map.h"

#include "support/memory.h"

enum { FIRST_CAPACITY = 16 };

// The key's entry, or the empty one where it would go.
static MapEntry *probe(const Map *map, const void *key) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  size_t index = ((uintptr_t)key * golden_ratio) >> 32;
  for (;; index++) {
    MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->key || entry->key == key) {
      return entry;
    }
  }
}

static void grow(Map *map) {
  Map larger = {.count = map->count,
                .capacity = map->capacity > 0 ? 2 * map->capacity : FIRST_CAPACITY};
  larger.entries = NEW(MapEntry, larger.capacity);
  for (size_t i = 0; i < map->capacity; i++) {
    if (map->entries[i].key) {
      *probe(&larger, map->entries[i].key) = map->entries[i];
    }
  }
  *map = larger;
}

uint64_t map_get(const Map *map, const void *key) {
  return map->capacity > 0 ? probe(map, key)->value : 0;
}

void map_set(Map *map, const void *key, uint64_t value) {
  if (2 * map->count >= map->capacity) {
    grow(map);
  }
  MapEntry *entry = probe(map, key);
  map->count += !entry->key;
  *entry = (MapEntry){key, value};
}

bool map_has(const Map *map, const void *key) {
  return map->capacity > 0 && probe(map, key)->key;
}

bool map_add(Map *map, const void *key) {
  if (map_has(map, key)) {
    return false;
  }
  map_set(map, key, 1);
  return true;
}
