// Keeps the rows in a hash table. Their number has a limit, because a program may put a counter in
// its names.
#include "runtime/profile/totals.h"

#include "runtime/driver.h"
#include "runtime/profile/results.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICE_ROWS = 4096, MAX_RANGE_ROWS = 1024, BUCKETS = 1024 };

static const char OTHERS[] = "(others)";

static Row devices[MAX_DEVICES];
static Row ranges;
static Row *buckets[BUCKETS];
static size_t device_row_count, range_row_count;

Row *totals_of_device(int index) {
  return &devices[index];
}

Row *totals_of_ranges(void) {
  return &ranges;
}

// FNV-1a.
static size_t bucket_of(const Row *parent, const char *name) {
  uint64_t hash = (uintptr_t)parent;
  for (size_t i = 0; i < MAX_NAME_BYTES && name[i]; i++) {
    hash = (hash ^ (unsigned char)name[i]) * 0x100000001b3;
  }
  return (hash ^ hash >> 32) % BUCKETS;
}

// The link to the row, or the null one where it belongs. A variant's name has only one copy.
static Row **find(const Row *parent, const char *name, const char *variant) {
  Row **link = &buckets[bucket_of(parent, name)];
  while (*link && ((*link)->parent != parent || (*link)->variant != variant ||
                   strncmp((*link)->name, name, MAX_NAME_BYTES) != 0)) {
    link = &(*link)->next_with_hash;
  }
  return link;
}

// The name is copied, because its module may be unloaded.
static Row *create(Row *parent, const char *name, const char *variant) {
  size_t length = strnlen(name, MAX_NAME_BYTES);
  Row *row = calloc(1, sizeof *row + length + 1);
  if (row) {
    *row = (Row){.name = memcpy(row + 1, name, length),
                 .variant = variant,
                 .parent = parent,
                 .next_sibling = parent->first_child};
    parent->first_child = row;
  }
  return row;
}

Row *totals_row(Row *parent, const char *name, const char *variant) {
  Row **link = find(parent, name, variant);
  if (*link) {
    return *link;
  }
  bool is_range = parent == &ranges || parent->parent;
  size_t *count = is_range ? &range_row_count : &device_row_count;
  if (*count < (is_range ? MAX_RANGE_ROWS : MAX_DEVICE_ROWS)) {
    ++*count;
    return *link = create(parent, name, variant);
  }
  if (parent->name && strcmp(parent->name, OTHERS) == 0) {
    return NULL;
  }
  link = find(parent, OTHERS, NULL);
  return *link = *link ? *link : create(parent, OTHERS, NULL);
}

void totals_begin(Row *row) {
  if (row) {
    row->sums.begun++;
  }
}

void totals_add(Row *row, Nanoseconds time, size_t bytes) {
  if (!row) {
    return;
  }
  Sums *sums = &row->sums;
  sums->least = sums->timed == 0 || time < sums->least ? time : sums->least;
  sums->most = time > sums->most ? time : sums->most;
  sums->total += time;
  sums->bytes += bytes;
  sums->timed++;
}

void totals_add_to_ranges(Row *range, Nanoseconds device_time) {
  for (; range; range = range->parent) {
    range->sums.on_devices += device_time;
  }
}

void totals_reset(void) {
  for (size_t i = 0; i < BUCKETS; i++) {
    for (Row *row = buckets[i]; row; row = row->next_with_hash) {
      row->sums = (Sums){0};
    }
  }
}
