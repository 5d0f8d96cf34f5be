// The handles that users hold. They are numbers that are never reused, so stale use is an error.
//
// An exchange's handle has its grid's number too. So a rank that uses a destroyed exchange can
// still tell the others, which would be waiting for it.
#ifndef LIBS_GRID_HANDLES_H
#define LIBS_GRID_HANDLES_H

#include "libs/grid/state.h"

// Gives the grid its number, by which it can be found until it is removed.
gpucc_status handles_add(Grid *grid);
void handles_remove(const Grid *grid);

gpucc_grid handle_of_grid(const Grid *grid);
gpucc_grid_exchange handle_of_exchange(const Exchange *exchange);

// Null if the handle is null or stale.
Grid *grid_or_null(gpucc_grid handle);

gpucc_status find_grid(gpucc_grid handle, Grid **grid);

// The first step, and the second, from an exchange's handle.
gpucc_status find_grid_of_exchange(gpucc_grid_exchange handle, Grid **grid);
gpucc_status find_exchange(const Grid *grid, gpucc_grid_exchange handle, Exchange **exchange);

#endif
