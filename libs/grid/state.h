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

typedef struct Exchange Exchange;

typedef struct Grid {
  struct Grid *next; // among the living: see handles.h
  uint32_t number;
  gpucc_grid_info info;
  Split split;
  Team team;
  gpucc_stream default_stream;
  Allocation *allocations;
  Exchange *exchanges;     // a list
  uint32_t exchanges_made; // the same on all ranks
} Grid;

// Gives the stream that the user means, which must be one of the grid's device.
gpucc_status grid_resolve_stream(Grid *grid, gpucc_stream *stream);

#endif
