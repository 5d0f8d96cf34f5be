// The sums behind the table, as trees of rows: one for each device, and one for the ranges. Rows
// are never freed. The caller holds results_lock.
#ifndef RUNTIME_PROFILE_TOTALS_H
#define RUNTIME_PROFILE_TOTALS_H

#include "runtime/timer.h"

#include <stddef.h>

typedef struct {
  uint64_t begun, timed; // how often
  uint64_t bytes;        // of those that were timed
  Nanoseconds total, least, most;
  Nanoseconds on_devices; // of a range: for the work that was queued in it
} Sums;

typedef struct Row {
  const char *name;
  const char *variant; // null except for a kernel
  Sums sums;
  struct Row *parent, *first_child, *next_sibling;
  struct Row *next_with_hash;
} Row;

// The roots.
Row *totals_of_device(int index);
Row *totals_of_ranges(void);

// Finds or makes a row. When there are too many, it is one that stands for all others. Null, which
// the functions below also take, means that there is no memory, or no room in a range of those.
Row *totals_row(Row *parent, const char *name, const char *variant);

void totals_begin(Row *row);
void totals_add(Row *row, Nanoseconds time, size_t bytes);

// Adds to a range, and to each around it.
void totals_add_to_ranges(Row *range, Nanoseconds device_time);

void totals_reset(void);

#endif
