// Remembers what has been freed, in a ring whose entries are also in a tree.
#include "runtime/freed.h"

#include "runtime/locks.h"
#include "runtime/pool/blocks.h"
#include "runtime/tree.h"

enum { REMEMBERED = 4096 };

typedef struct {
  Range range;
  Device *device; // null unless it is in the tree
} Freed;

static Freed ring[REMEMBERED];
static size_t oldest;
static Range *tree;

static void remove_range(uintptr_t start, size_t size) {
  for (Range **link = NULL; *(link = tree_find(&tree, start, size));) {
    ((Freed *)tree_remove(link))->device = NULL;
  }
}

void freed_add_locked(const Allocation *allocation) {
  Freed *entry = &ring[oldest];
  oldest = (oldest + 1) % REMEMBERED;
  if (entry->device) {
    remove_range(entry->range.start, entry->range.size);
  }
  remove_range(allocation->start, allocation->size); // Two devices' addresses may collide.
  *entry = (Freed){{.start = allocation->start, .size = allocation->size}, allocation->device};
  tree_insert(&tree, &entry->range);
}

// A pointer just outside a buffer belongs to that buffer.
void freed_forget_locked(uintptr_t start, size_t size) {
  remove_range(start - ALLOCATION_GAP, ALLOCATION_GAP + size + ALLOCATION_GAP);
}

static bool is_known_to(const Device *device, const void *address) {
  return device->driver->knows_address && device->driver->knows_address(device, address);
}

bool freed_find(const Device *user, const void *address, Allocation *found) {
  pthread_mutex_lock(&tables_lock);
  const Freed *entry = (const Freed *)*tree_find(&tree, (uintptr_t)address, 1);
  if (entry) {
    *found = (Allocation){
        .device = entry->device, .start = entry->range.start, .size = entry->range.size};
  }
  bool is_in_pool = entry && blocks_overlap(entry->device, (uintptr_t)address, 1);
  pthread_mutex_unlock(&tables_lock);
  if (is_in_pool) {
    found->kind = GPUCC_MEMORY_POOL;
    return true;
  }
  return entry && !is_known_to(found->device, address) &&
         (user == found->device || !is_known_to(user, address));
}
