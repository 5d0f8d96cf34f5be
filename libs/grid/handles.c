#include "libs/grid/handles.h"

#include "libs/errors.h"
#include "libs/grid/exchange.h"

#include <pthread.h>

// A handle's upper half is the grid's number. The lower is the exchange's, or 0 for the grid.
enum { HALF_BITS = 32 };

// Threads may use different grids at once.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Grid *living;
static uint32_t grids_made;

gpucc_status handles_add(Grid *grid) {
  pthread_mutex_lock(&lock);
  if (grids_made < UINT32_MAX) {
    grid->number = ++grids_made;
    grid->next = living;
    living = grid;
  }
  pthread_mutex_unlock(&lock);
  return grid->number != 0 ? GPUCC_OK : INVALID("the process has made too many grids");
}

void handles_remove(const Grid *grid) {
  pthread_mutex_lock(&lock);
  for (Grid **link = &living; *link; link = &(*link)->next) {
    if (*link == grid) {
      *link = grid->next;
      break;
    }
  }
  pthread_mutex_unlock(&lock);
}

static void *make_handle(const Grid *grid, uint32_t lower) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing follows it
  return (void *)((uintptr_t)grid->number << HALF_BITS | lower);
}

gpucc_grid handle_of_grid(const Grid *grid) {
  return make_handle(grid, 0);
}

gpucc_grid_exchange handle_of_exchange(const Exchange *exchange) {
  return make_handle(exchange->grid, exchange->number);
}

static Grid *grid_in(const void *handle) {
  pthread_mutex_lock(&lock);
  Grid *grid = living;
  while (grid && grid->number != (uintptr_t)handle >> HALF_BITS) {
    grid = grid->next;
  }
  pthread_mutex_unlock(&lock);
  return grid;
}

Grid *grid_or_null(gpucc_grid handle) {
  Grid *grid = grid_in(handle);
  return grid && handle_of_grid(grid) == handle ? grid : NULL;
}

gpucc_status find_grid(gpucc_grid handle, Grid **grid) {
  if (!handle) {
    return INVALID("the grid is null");
  }
  *grid = grid_or_null(handle);
  return *grid ? GPUCC_OK : INVALID("the grid has been destroyed, or was never made");
}

gpucc_status find_grid_of_exchange(gpucc_grid_exchange handle, Grid **grid) {
  if (!handle) {
    return INVALID("the exchange is null");
  }
  *grid = grid_in(handle);
  return *grid ? GPUCC_OK
               : INVALID("the exchange has been destroyed with its grid, or was never made");
}

gpucc_status find_exchange(const Grid *grid, gpucc_grid_exchange handle, Exchange **exchange) {
  for (*exchange = grid->exchanges; *exchange; *exchange = (*exchange)->next) {
    if (handle_of_exchange(*exchange) == handle) {
      return GPUCC_OK;
    }
  }
  return INVALID("the exchange has been destroyed");
}
