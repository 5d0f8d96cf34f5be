// A set of address ranges that do not overlap. The caller owns the nodes, and holds tables_lock.
#ifndef RUNTIME_TREE_H
#define RUNTIME_TREE_H

#include <stddef.h>
#include <stdint.h>

// The first member of what a tree holds. An empty tree is a null pointer.
typedef struct Range {
  uintptr_t start;
  size_t size;
  struct Range *lower, *higher;
  uint32_t priority; // random, and no less than any beneath it, which keeps the tree shallow
} Range;

// The link to a range that overlaps the one given. It holds null if there is none.
Range **tree_find(Range **tree, uintptr_t start, size_t size);

// The range has its start and its size.
void tree_insert(Range **tree, Range *range);

// Takes out what a link from tree_find holds, and returns it.
Range *tree_remove(Range **link);

#endif
