// What the host tells the kernels of scans.
#ifndef LIBS_ARRAY_KERNELS_SCAN_JOBS_H
#define LIBS_ARRAY_KERNELS_SCAN_JOBS_H

#include "key_code.h"

#include <stdbool.h>

// Each kind of scan, with how it combines and the size of its elements. Signed sums have the bits
// of unsigned ones, and every extreme is the greatest of some key code.
#define SCAN_KINDS(X)                                                                              \
  X(sum_8, ADD_INTEGERS, 1)                                                                        \
  X(sum_16, ADD_INTEGERS, 2)                                                                       \
  X(sum_32, ADD_INTEGERS, 4)                                                                       \
  X(sum_64, ADD_INTEGERS, 8)                                                                       \
  X(extreme_8, TAKE_GREATER, 1)                                                                    \
  X(extreme_16, TAKE_GREATER, 2)                                                                   \
  X(extreme_32, TAKE_GREATER, 4)                                                                   \
  X(extreme_64, TAKE_GREATER, 8)                                                                   \
  X(sum_half, ADD_FLOATS, 2)                                                                       \
  X(sum_bfloat16, ADD_BFLOATS, 2)                                                                  \
  X(sum_float, ADD_FLOATS, 4)                                                                      \
  SCAN_KIND_OF_DOUBLES(X)

#ifdef __GPUCC_AIR__
#define SCAN_KIND_OF_DOUBLES(X)
#else
#define SCAN_KIND_OF_DOUBLES(X) X(sum_double, ADD_FLOATS, 8)
#endif

typedef enum { ADD_INTEGERS, TAKE_GREATER, ADD_FLOATS, ADD_BFLOATS } Combining;

enum {
  SCAN_THREADS = 256,
  SCAN_VECTOR_BYTES = 16,
  // The vectors that a thread scans in a row. An odd number keeps threads to different banks of
  // shared memory. Long runs hide the wait for other blocks, and short ones fit Metal's 32 KiB.
  SCAN_LONG_RUN = 11,
  SCAN_SHORT_RUN = 7,
  // A node of the tree has a child for each lane of a warp.
  SCAN_TREE_BITS = 5,
  SCAN_MAX_LEVELS = 7,
};

// A scan of each row of a matrix without gaps, which is cut into tiles with no regard to its rows.
//
// Where rows cross tiles, the tiles are the leaves of a tree. A node holds the total of the
// elements below it, from the last start of a row if there is one. So what comes before a tile is
// the total of the earlier siblings of it and of its ancestors, in an order that nothing changes.
typedef struct {
  void *to; // null to fill in only the tree
  const void *from;
  int64_t count, row_length;
  KeyCode code;
  uint64_t *tree;                        // a word for each 32 bits of a node's total
  int64_t level_starts[SCAN_MAX_LEVELS]; // in words
  unsigned levels;
  // The launch fills in these levels. It has a block for each node of the first. If there are
  // several, or it also scans, blocks wait for each other, and the tree must start as zeros.
  unsigned first_filled, end_filled;
  unsigned run_vectors;
  unsigned tile_length; // it fills the runs, unless there is no tree
  bool is_exclusive;
} RowScan;

// A scan along the middle axis of [outer][length][inner]. That axis is cut into pieces, and a
// thread goes through one piece.
typedef struct {
  void *to; // null to find only the totals
  const void *from;
  void *totals; // [outer][pieces][inner], or null: of each piece, or of all before it
  int64_t outer, length, inner;
  int64_t pieces, piece_length;
  KeyCode code;
  bool is_exclusive;
} ColumnScan;

#endif
