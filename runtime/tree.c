// A treap. The C library's tsearch will not do: Apple's does not balance its tree, and addresses
// tend to come in order.
#include "runtime/tree.h"

#include <stdbool.h>

// Marsaglia's xorshift.
static uint32_t next_priority(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static bool overlaps(const Range *range, uintptr_t start, size_t size) {
  return range->start < start ? start - range->start < range->size : range->start - start < size;
}

static Range **link_towards(Range *range, uintptr_t address) {
  return address < range->start ? &range->lower : &range->higher;
}

Range **tree_find(Range **tree, uintptr_t start, size_t size) {
  Range **link = tree;
  while (*link && !overlaps(*link, start, size)) {
    link = link_towards(*link, start);
  }
  return link;
}

static void split(Range *tree, uintptr_t address, Range **lower, Range **higher) {
  if (!tree) {
    *lower = *higher = NULL;
  } else if (tree->start < address) {
    *lower = tree;
    split(tree->higher, address, &tree->higher, higher);
  } else {
    *higher = tree;
    split(tree->lower, address, lower, &tree->lower);
  }
}

static Range *join(Range *lower, Range *higher) {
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

void tree_insert(Range **tree, Range *range) {
  range->priority = next_priority();
  Range **link = tree;
  while (*link && (*link)->priority > range->priority) {
    link = link_towards(*link, range->start);
  }
  split(*link, range->start, &range->lower, &range->higher);
  *link = range;
}

Range *tree_remove(Range **link) {
  Range *range = *link;
  *link = join(range->lower, range->higher);
  return range;
}
