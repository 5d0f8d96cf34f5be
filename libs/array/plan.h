// The parts of a kernel's plan that maps and reductions share: its axes, lanes and grid.
#ifndef LIBS_ARRAY_PLAN_H
#define LIBS_ARRAY_PLAN_H

#include <gpucc/array.h>
#include <gpucc/array_work.h>

#include <stdbool.h>

typedef struct {
  int64_t length;
  int64_t strides[GPUCC_COLUMNS];
} Axis;

// Innermost first.
typedef struct {
  int rank;
  Axis axes[GPUCC_ARRAY_MAX_RANK];
} Axes;

// Enters an array as an operand of the work, and its strides as that column of the axes, which have
// its shape. Axis i of the array is axes[i], until they are simplified.
void plan_operand(gpucc_array_work *work, Axes *axes, int column, const gpucc_array *array);

// Orders the axes by one column's strides, drops those of length 1, and joins those that every
// column crosses evenly. At least one is left.
void simplify_axes(Axes *axes, int leading_column);

int longest_axis(const Axes *axes);

// The lanes of a pack, as the kernel has them. A reduction's result takes no part.
int lanes_of(const gpucc_array_work *work, bool counts_result);

// Whether an operand's packs of adjacent lanes along this axis are whole and aligned in memory.
bool is_aligned(const gpucc_array_work *work, const Axes *axes, int axis, int column, int lanes);

// Cuts an axis into packs. Lanes are adjacent indices, or else are spread evenly over the axis, so
// that neighbouring threads reach neighbouring elements.
void plan_lanes(gpucc_array_work *work, Axes *axes, int axis, int lanes, bool are_adjacent);

// The packs' walk must be made first.
void plan_walk(gpucc_array_work *work, gpucc_work_walk *walk, const Axes *axes);

gpucc_work_divisor divisor_of(uint64_t value);

// It fails if the device's grid cannot have so many blocks.
gpucc_status cover_blocks(gpucc_config *config, uint64_t blocks, gpucc_stream stream);

#endif
