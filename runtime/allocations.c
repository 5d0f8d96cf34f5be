// Keeps each device's live allocations in a treap of address ranges. The C library's tsearch will
// not do: Apple's does not balance its tree, and addresses tend to come in order.
#include "runtime/allocations.h"

#include "runtime/locks.h"

#include <stdlib.h>

typedef struct Node {
  Allocation allocation;
  struct Node *lower, *higher;
  uint32_t priority; // random, and no less than any beneath it, which keeps the tree shallow
} Node;

static Node *trees[MAX_DEVICES];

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
  free(found);
  return true;
}

bool allocations_add(Allocation allocation) {
  Node *node = malloc(sizeof *node);
  if (!node) {
    return false;
  }
  node->allocation = allocation;
  pthread_mutex_lock(&tables_lock);
  // A record in the way is of memory that the program freed through the vendor's own API.
  while (remove_locked(&allocation)) {
  }
  insert_locked(node);
  pthread_mutex_unlock(&tables_lock);
  return true;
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
  const Node *node = *find_locked(&byte);
  if (node) {
    *found = node->allocation;
  }
  pthread_mutex_unlock(&tables_lock);
  return node != NULL;
}
