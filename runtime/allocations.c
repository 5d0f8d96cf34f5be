// Keeps each device's live allocations in a search tree of address ranges.
#include "runtime/allocations.h"

#include "runtime/locks.h"

#include <search.h>
#include <stdlib.h>

static void *trees[MAX_DEVICES];

// Ranges that overlap are equal, so a range of one byte finds the allocation around it.
static int compare_ranges(const void *left_range, const void *right_range) {
  const Allocation *left = left_range;
  const Allocation *right = right_range;
  if (left->start < right->start) {
    return right->start - left->start >= left->size ? -1 : 0;
  }
  return left->start - right->start >= right->size ? 1 : 0;
}

static Allocation *find_locked(const Allocation *range) {
  void *node = tfind(range, &trees[range->device->index], compare_ranges);
  return node ? *(Allocation **)node : NULL;
}

static bool remove_locked(const Allocation *range) {
  Allocation *found = find_locked(range);
  if (!found) {
    return false;
  }
  tdelete(found, &trees[range->device->index], compare_ranges);
  free(found);
  return true;
}

bool allocations_add(Allocation allocation) {
  Allocation *copy = malloc(sizeof *copy);
  if (!copy) {
    return false;
  }
  *copy = allocation;
  pthread_mutex_lock(&tables_lock);
  // A record in the way is of memory that the program freed through the vendor's own API.
  while (remove_locked(copy)) {
  }
  bool added = tsearch(copy, &trees[allocation.device->index], compare_ranges) != NULL;
  pthread_mutex_unlock(&tables_lock);
  if (!added) {
    free(copy);
  }
  return added;
}

bool allocations_remove(Allocation allocation) {
  pthread_mutex_lock(&tables_lock);
  bool removed = remove_locked(&allocation);
  pthread_mutex_unlock(&tables_lock);
  return removed;
}

bool allocations_find(const Device *device, const void *address, Allocation *found) {
  Allocation byte = {.device = (Device *)device, .start = (uintptr_t)address, .size = 1};
  pthread_mutex_lock(&tables_lock);
  const Allocation *allocation = find_locked(&byte);
  if (allocation) {
    *found = *allocation;
  }
  pthread_mutex_unlock(&tables_lock);
  return allocation != NULL;
}
