// The arithmetic of a split: which rank has which points, and who its neighbours are.
#ifndef LIBS_GRID_SPLIT_H
#define LIBS_GRID_SPLIT_H

#include <gpucc/grid.h>

#include <stdbool.h>

enum { AXES = GPUCC_GRID_AXES, DIRECTIONS = 27, NO_RANK = -1 };
enum { MAX_NEIGHBOURS = DIRECTIONS - 1, POWERS_OF_TWO = 31 /* in an int */ };

typedef struct {
  int cells, halo, parts;
  bool is_periodic;
  double origin, length;
} Axis;

// It is the same on all ranks.
typedef struct {
  int dimensions;
  Axis axes[AXES];
} Split;

static inline char axis_name(int axis) {
  return "xyz"[axis];
}

// Checks a config, fills in its defaults, and chooses the parts.
gpucc_status split_make(Split *split, const gpucc_grid_config *config, int ranks);

void split_position(const Split *split, int rank, int position[AXES]);

// A direction has a step of -1, 0 or 1 along each axis. Its opposite is DIRECTIONS - 1 - direction.
int direction_step(int direction, int axis);

// The rank in that direction, which may be `rank` itself; or NO_RANK.
int split_neighbour(const Split *split, int rank, int direction);

// Ranks other than one's own, each once.
typedef struct {
  int items[MAX_NEIGHBOURS + POWERS_OF_TWO];
  int count;
} Ranks;

Ranks split_neighbours(const Split *split, int rank);

// Those that a rank passes an alarm to. Its neighbours may be waiting for it in an update, so they
// must hear at first hand. The ranks 1, 2, 4, ... further on spread it to all in log2(ranks) steps,
// also where an axis has no halo.
Ranks split_listeners(const Split *split, int rank);

// The layout has no padding. The stagger must be valid.
gpucc_grid_layout split_layout(const Split *split, int rank, const int stagger[AXES]);

#endif
