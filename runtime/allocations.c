// Keeps each device's live allocations in a treap of address ranges. The C library's tsearch will
// not do: Apple's does not balance its tree, and addresses tend to come in order.
//
// A launch has no time to walk the tree, nor to take its lock. It follows hints, which point at
// nodes. A node says for itself which addresses it covers now, so a hint may be stale or wrong and
// nothing need ever clear one. For that, nodes are reused and never freed.
#include "runtime/allocations.h"

#include "runtime/locks.h"

#include <stdlib.h>

enum { HINT_BITS = 16, HINTS_PER_SET = 2 };

typedef struct AllocationNode {
  // What a launch may take to be inside it. `changes` is odd while the two after it change.
  _Atomic uint64_t changes;
  _Atomic uintptr_t trusted_start;
  _Atomic size_t trusted_bytes;
  const Device *device; // the same through every reuse

  Allocation allocation;
  struct AllocationNode *lower, *higher;
  uint32_t priority; // random, and no less than any beneath it, which keeps the tree shallow
} Node;

static Node *trees[MAX_DEVICES];
static Node *spare_nodes[MAX_DEVICES]; // linked through `higher`
static AllocationHint hints[1 << HINT_BITS];

static void trust_locked(Node *node, size_t bytes) {
  node->changes++;
  node->trusted_start = node->allocation.start;
  node->trusted_bytes = bytes;
  node->changes++;
}

static bool covers(const Node *node, uintptr_t address) {
  uint64_t changes = node->changes;
  return address - node->trusted_start < node->trusted_bytes && changes % 2 == 0 &&
         changes == node->changes;
}

// Fibonacci hashing, which spreads evenly spaced addresses evenly.
static AllocationHint *hint_set(uintptr_t address) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t hash = address / ALLOCATION_ALIGNMENT * golden_ratio >> (64 - HINT_BITS);
  return &hints[hash - hash % HINTS_PER_SET];
}

static void leave_hint_locked(const Node *node, uintptr_t address) {
  AllocationHint *set = hint_set(address);
  if (set[0] != node) {
    set[1] = set[0];
    set[0] = node;
  }
}

// Marsaglia's xorshift.
static uint32_t next_priority(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static bool overlap(const Allocation *left, const Allocation *right) {
  return left->start < right->start ? right->start - left->start < left->size
                                    : left->start - right->start < right->size;
}

static Node **link_towards(Node *node, uintptr_t address) {
  return address < node->allocation.start ? &node->lower : &node->higher;
}

// The link to an allocation that overlaps the range. It holds null if there is none.
static Node **find_locked(const Allocation *range) {
  Node **link = &trees[range->device->index];
  while (*link && !overlap(&(*link)->allocation, range)) {
    link = link_towards(*link, range->start);
  }
  return link;
}

static void split(Node *tree, uintptr_t address, Node **lower, Node **higher) {
  if (!tree) {
    *lower = *higher = NULL;
  } else if (tree->allocation.start < address) {
    *lower = tree;
    split(tree->higher, address, &tree->higher, higher);
  } else {
    *higher = tree;
    split(tree->lower, address, lower, &tree->lower);
  }
}

static Node *join(Node *lower, Node *higher) {
  if (!lower || !higher) {
    return lower ? lower : higher;
  }
  if (lower->priority > higher->priority) {
    lower->higher = join(lower->higher, higher);
    return lower;
  }
  higher->lower = join(lower, higher->lower);
  return higher;
}

static void insert_locked(Node *node) {
  node->priority = next_priority();
  Node **link = &trees[node->allocation.device->index];
  while (*link && (*link)->priority > node->priority) {
    link = link_towards(*link, node->allocation.start);
  }
  split(*link, node->allocation.start, &node->lower, &node->higher);
  *link = node;
}

static bool remove_locked(const Allocation *range) {
  Node **link = find_locked(range);
  Node *found = *link;
  if (!found) {
    return false;
  }
  *link = join(found->lower, found->higher);
  trust_locked(found, 0);
  found->higher = spare_nodes[range->device->index];
  spare_nodes[range->device->index] = found;
  return true;
}

static Node *new_node_locked(const Device *device) {
  Node *node = spare_nodes[device->index];
  if (node) {
    spare_nodes[device->index] = node->higher;
    return node;
  }
  node = calloc(1, sizeof *node);
  if (node) {
    node->device = device;
  }
  return node;
}

static Node *node_at_locked(const Device *device, uintptr_t address) {
  return *find_locked(&(Allocation){.device = (Device *)device, .start = address, .size = 1});
}

// Allocations have gaps after them, but a variable may not, and then a pointer to its end looks
// like one to whatever follows.
static void set_trust_locked(Node *node) {
  const Allocation *added = &node->allocation;
  if (added->is_variable) {
    Node *next = node_at_locked(added->device, added->start + added->size);
    if (next) {
      trust_locked(next, 0);
    }
  } else if (!node_at_locked(added->device, added->start - 1)) {
    trust_locked(node, added->size);
    leave_hint_locked(node, added->start);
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
    insert_locked(node);
    set_trust_locked(node);
  }
  pthread_mutex_unlock(&tables_lock);
  return node != NULL;
}

bool allocations_remove(Allocation allocation) {
  pthread_mutex_lock(&tables_lock);
  bool removed = remove_locked(&allocation);
  pthread_mutex_unlock(&tables_lock);
  return removed;
}

bool allocations_find(const Device *device, const void *address, Allocation *found) {
  pthread_mutex_lock(&tables_lock);
  const Node *node = node_at_locked(device, (uintptr_t)address);
  if (node) {
    *found = node->allocation;
  }
  pthread_mutex_unlock(&tables_lock);
  return node != NULL;
}

static const Node *search_for_owner(const Device *device, uintptr_t address) {
  const AllocationHint *set = hint_set(address);
  for (int i = 0; i < HINTS_PER_SET; i++) {
    const Node *node = set[i];
    if (node && node->device == device && covers(node, address)) {
      return node;
    }
  }
  pthread_mutex_lock(&tables_lock);
  const Node *node = node_at_locked(device, address);
  node = node && covers(node, address) ? node : NULL;
  if (node) {
    leave_hint_locked(node, address);
  }
  pthread_mutex_unlock(&tables_lock);
  return node;
}

const AllocationNode *allocations_owner(const Device *device, uintptr_t address,
                                        AllocationHint *hint) {
  const Node *node = *hint;
  if (node && covers(node, address)) {
    return node;
  }
  node = search_for_owner(device, address);
  atomic_store_explicit(hint, node, memory_order_release);
  return node;
}
