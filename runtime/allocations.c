// Keeps each device's live allocations in a tree of address ranges.
//
// A launch has no time to walk the tree, nor to take its lock. Most pointers are the start of an
// allocation, and starts.h has nearly all of those. For the rest it follows hints, which point
// at nodes. A node says for itself which addresses it covers now, so a hint may be stale and
// nothing need ever clear one. For that, nodes are reused and never freed.
#include "runtime/allocations.h"

#include "runtime/devices.h"
#include "runtime/freed.h"
#include "runtime/locks.h"
#include "runtime/tree.h"

#include <limits.h>
#include <stdlib.h>

enum { HINT_BITS = 16 };

typedef struct AllocationNode {
  Range range;
  // What a launch may take to be inside it. `changes` is odd while the two after it change.
  _Atomic uint64_t changes;
  _Atomic uintptr_t trusted_start;
  _Atomic size_t trusted_bytes;
  const Device *device; // the same through every reuse

  Allocation allocation;
  struct AllocationNode *next_spare;
} Node;

static Range *trees[MAX_DEVICES];
static Node *spare_nodes[MAX_DEVICES];
static AllocationHint hints[1 << HINT_BITS];

_Static_assert(MAX_DEVICES <= sizeof(DeviceSet) * CHAR_BIT, "a set must have room for all");

static void trust_locked(Node *node, bool is_trusted) {
  uintptr_t start = node->allocation.start;
  node->changes++;
  node->trusted_start = start;
  node->trusted_bytes = is_trusted ? node->allocation.size : 0;
  node->changes++;
  if (is_trusted) {
    starts_add_locked(node->device, start);
  } else {
    starts_remove_locked(node->device, start);
  }
}

// The node's start if it covers the address, and otherwise 0.
static uintptr_t start_if_covered(const Node *node, uintptr_t address) {
  if (!node) {
    return 0;
  }
  uint64_t changes = node->changes;
  uintptr_t start = node->trusted_start;
  bool is_covered = address - start < node->trusted_bytes;
  return is_covered && changes % 2 == 0 && changes == node->changes ? start : 0;
}

static Range **find_locked(const Device *device, uintptr_t start, size_t size) {
  return tree_find(&trees[device->index], start, size);
}

static Node *node_at_locked(const Device *device, uintptr_t address) {
  return (Node *)*find_locked(device, address, 1);
}

static bool remove_locked(const Allocation *range) {
  Range **link = find_locked(range->device, range->start, range->size);
  if (!*link) {
    return false;
  }
  Node *found = (Node *)tree_remove(link);
  trust_locked(found, false);
  found->next_spare = spare_nodes[range->device->index];
  spare_nodes[range->device->index] = found;
  return true;
}

static Node *new_node_locked(const Device *device) {
  Node *node = spare_nodes[device->index];
  if (node) {
    spare_nodes[device->index] = node->next_spare;
    return node;
  }
  node = calloc(1, sizeof *node);
  if (node) {
    node->device = device;
  }
  return node;
}

// What gpucc allocates has a gap after it. Other memory may not, and then a pointer to its end
// looks like one to whatever follows.
static void set_trust_locked(Node *node) {
  const Allocation *added = &node->allocation;
  if (added->kind == GPUCC_MEMORY_VARIABLE || added->kind == GPUCC_MEMORY_WRAPPED) {
    Node *next = node_at_locked(added->device, added->start + added->size);
    if (next) {
      trust_locked(next, false);
    }
  } else if ((added->kind != GPUCC_MEMORY_PINNED || added->device->info.reaches_pinned_memory) &&
             !node_at_locked(added->device, added->start - 1)) {
    trust_locked(node, true);
  }
}

bool allocations_add(Allocation allocation) {
  pthread_mutex_lock(&tables_lock);
  // A record in the way is of memory that the program freed through the vendor's own API.
  while (remove_locked(&allocation)) {
  }
  Node *node = new_node_locked(allocation.device);
  if (node) {
    node->allocation = allocation;
    node->range = (Range){.start = allocation.start, .size = allocation.size};
    tree_insert(&trees[allocation.device->index], &node->range);
    set_trust_locked(node);
    freed_forget_locked(allocation.start, allocation.size);
  }
  pthread_mutex_unlock(&tables_lock);
  return node != NULL;
}

bool allocations_remove(Allocation allocation) {
  pthread_mutex_lock(&tables_lock);
  bool removed = remove_locked(&allocation);
  if (removed && allocation.kind != GPUCC_MEMORY_WRAPPED) {
    freed_add_locked(&allocation);
  }
  pthread_mutex_unlock(&tables_lock);
  return removed;
}

bool allocations_find_range(const Device *device, uintptr_t start, size_t size, Allocation *found) {
  pthread_mutex_lock(&tables_lock);
  const Node *node = (Node *)*find_locked(device, start, size);
  if (node) {
    *found = node->allocation;
  }
  pthread_mutex_unlock(&tables_lock);
  return node != NULL;
}

bool allocations_find(const Device *device, const void *address, Allocation *found) {
  return allocations_find_range(device, (uintptr_t)address, 1, found);
}

int allocations_find_everywhere(const void *address, int preferred, Allocation *found) {
  int matches = 0;
  pthread_mutex_lock(&tables_lock);
  for (int i = 0; i < devices_so_far(); i++) {
    const Node *node = (Node *)*tree_find(&trees[i], (uintptr_t)address, 1);
    if (node && (matches++ == 0 || i == preferred)) {
      *found = node->allocation;
    }
  }
  pthread_mutex_unlock(&tables_lock);
  return matches;
}

void allocations_lend(const Allocation *allocation, const Device *borrower) {
  DeviceSet added = (DeviceSet)1 << borrower->index;
  if (allocation->device == borrower || (allocation->borrowers & added)) {
    return;
  }
  pthread_mutex_lock(&tables_lock);
  Node *node = node_at_locked(allocation->device, allocation->start);
  if (node) {
    node->allocation.borrowers |= added;
  }
  pthread_mutex_unlock(&tables_lock);
}

static const Node *likely_node(const Device *device, uintptr_t address) {
  AllocationHint *hint = &hints[hash_number(address / ALLOCATION_ALIGNMENT, HINT_BITS)];
  const Node *node = *hint;
  if (start_if_covered(node, address) && node->device == device) {
    return node;
  }
  pthread_mutex_lock(&tables_lock);
  node = node_at_locked(device, address);
  pthread_mutex_unlock(&tables_lock);
  if (node) {
    atomic_store_explicit(hint, node, memory_order_release);
  }
  return node;
}

uintptr_t allocations_follow_hints(const Device *device, uintptr_t address, AllocationHint *hint) {
  uintptr_t start = start_if_covered(*hint, address);
  if (start) {
    return start;
  }
  const Node *node = likely_node(device, address);
  atomic_store_explicit(hint, node, memory_order_release);
  return start_if_covered(node, address);
}
