// A second stage for lanes.h, in which the lanes are the elements of vectors. A *group* of threads
// with consecutive threadIdx.x becomes one thread of a kernel that computes on vectors.
#ifndef IR_LANES_VECTORS_H
#define IR_LANES_VECTORS_H

#include "ir/lanes/lanes.h"

// The function that is to be widened may call these. The first gives a lane's number in its group,
// the second a value as another lane has it, and BALLOT_LANES_FUNCTION a bit for each lane that
// passes a test. A lane that is left out gives 0 to both.
#define LANE_NUMBER_FUNCTION "gpucc_lane_number"
#define READ_LANE_FUNCTION "gpucc_read_lane"

// What a processor's vector instructions can do.
typedef struct {
  unsigned register_bytes;
  unsigned narrowest_masked_bytes; // of the elements that it can load and store under a mask
  bool can_scatter;
} VectorUnit;

typedef struct {
  const VectorUnit *unit;
  unsigned lanes;  // a power of two, up to 32
  bool fills_rows; // blockDim.x is a multiple of that
} Grouping;

// The result is right for grids with up to this many threads along x.
enum { MAX_GROUPED_THREADS = 1 << 30 };

// Instead of prepare_for_lanes, which it ends with. The kernel must have no calls left to inline.
const char *prepare_for_vectors(Unit *unit, LLVMValueRef kernel, const Grouping *grouping);

// Part of that. Rewrites a kernel in terms of its group's index, which takes the place of
// threadIdx.x, and the lane's number. What is the same throughout a group, such as
// `threadIdx.x / 32`, no longer uses the latter.
void number_lanes(Unit *unit, LLVMValueRef kernel, const Grouping *grouping);

// Instead of mark_guards. Finds the branches by which lanes leave for good, with nothing more to
// do, as at `if (i >= n) return;`. Each then branches on MARKER_AGREED, which here has another
// meaning: the lanes in which it is false are dropped, and it is false only if none remain.
Divergence mark_departures(LLVMValueRef kernel);

// Takes a kernel from `linearize`. Returns null, or why it has left it alone, which completes
// "it ...". Unless it must, it leaves alone one that would be slower.
const char *widen_to_vectors(Unit *unit, LLVMValueRef kernel, const Grouping *grouping, bool must);

#endif
