// The tree through which a scan's tiles learn the total of what comes before them. A whole warp
// calls each function that finds a total.
#ifndef LIBS_ARRAY_KERNELS_SCAN_TREE_H
#define LIBS_ARRAY_KERNELS_SCAN_TREE_H

#include "scan_totals.h"

// Other GPUs would compile a kernel that can wait to take turns, also for launches that do not.
#if defined(__GPUCC_PTX__) || defined(__GPUCC_CPU__)
#define CAN_WAIT true
typedef volatile uint64_t NodeWord;
#else
#define CAN_WAIT false
typedef uint64_t NodeWord;
#endif

// A word has 32 bits of a total, and this mark. They arrive together, so no fence is needed.
#define IS_FILLED (1UL << 32)

typedef struct {
  unsigned index;
  unsigned row_start; // the tile in which the row of this tile's first element starts
} Leaf;

static __forceinline__ NodeWord *node_at(Kind kind, const RowScan *scan, unsigned level,
                                         unsigned node) {
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the host bounds the levels
  return scan->tree + scan->level_starts[level] + (is_wide(kind) ? 2UL * node : node);
}

static __forceinline__ void write_node(Kind kind, NodeWord *words, Total total) {
  words[0] = IS_FILLED | (uint32_t)total;
  if (is_wide(kind)) {
    words[1] = IS_FILLED | total >> 32;
  }
}

static __forceinline__ Total read_node(Kind kind, const NodeWord *words) {
  uint64_t low = 0;
  uint64_t high = IS_FILLED;
  do {
    low = words[0];
    high = is_wide(kind) ? words[1] : high;
  } while (CAN_WAIT && !(low & high & IS_FILLED));
  return high << 32 | (uint32_t)low;
}

// Every lane combines the same pairs, and gets the same bits.
static __forceinline__ Total total_of_warp(Kind kind, Total total) {
#pragma unroll
  for (int distance = 1; distance < WARP_LANES; distance *= 2) {
    Total other = is_wide(kind) ? __shfl_xor_sync(ALL_LANES, total, distance)
                                : __shfl_xor_sync(ALL_LANES, (uint32_t)total, distance);
    total = combine(kind, total, other);
  }
  return total;
}

// The total of the earlier siblings of a leaf's ancestor, as far as they are in the leaf's row.
static __forceinline__ Total total_of_siblings(Kind kind, const RowScan *scan, Leaf leaf,
                                               unsigned level) {
  unsigned ancestor = leaf.index >> level * SCAN_TREE_BITS;
  unsigned sibling = ancestor - ancestor % WARP_LANES + threadIdx.x % WARP_LANES;
  bool counts = sibling < ancestor && sibling >= leaf.row_start >> level * SCAN_TREE_BITS;
  return total_of_warp(kind, counts ? read_node(kind, node_at(kind, scan, level, sibling)) : 0);
}

// A node is filled in by the last leaf below it. That needs only nodes of lower levels, so no chain
// of waiting blocks is longer than the tree is high.
static __forceinline__ void fill_nodes(Kind kind, const RowScan *scan, Leaf leaf, Total total) {
#pragma unroll 1
  for (unsigned level = 0;; level++) {
    unsigned node = leaf.index >> level * SCAN_TREE_BITS;
    if (level >= scan->first_filled && threadIdx.x == 0) {
      write_node(kind, node_at(kind, scan, level, node), total);
    }
    if (level + 1 == scan->end_filled || node % WARP_LANES != WARP_LANES - 1) {
      return;
    }
    total = combine(kind, total_of_siblings(kind, scan, leaf, level), total);
  }
}

#endif
