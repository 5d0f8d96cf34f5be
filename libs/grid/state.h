// What a grid holds, for the library's own files.
#ifndef LIBS_GRID_STATE_H
#define LIBS_GRID_STATE_H

#include "libs/grid/split.h"
#include "libs/grid/team.h"

typedef struct Allocation {
  void *start;
  void *data;
  struct Allocation *next;
} Allocation;

struct gpucc_grid_state {
  gpucc_grid_info info;
  Split split;
  Team team;
  gpucc_stream default_stream;
  Allocation *allocations;
  gpucc_grid_exchange exchanges; // a list
  unsigned exchanges_made;       // the same on all ranks
};

// Gives the stream that the user means, which must be one of the grid's device.
gpucc_status grid_resolve_stream(gpucc_grid grid, gpucc_stream *stream);

#endif
