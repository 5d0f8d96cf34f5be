// What an exchange holds.
#ifndef LIBS_GRID_EXCHANGE_H
#define LIBS_GRID_EXCHANGE_H

#include "libs/grid/plan.h"

struct gpucc_grid_exchange_state {
  gpucc_grid grid;
  gpucc_grid_exchange next;
  unsigned number; // the same on all ranks
  gpucc_grid_field *fields;
  size_t count;

  Plan plan;     // its tables are on the device
  void *buffer;  // on the device: the outgoing messages, and then the incoming
  void *staging; // the same in pinned memory, or null if MPI takes the device's
  Parcel parcels[MAX_NEIGHBOURS];

  // An exchange with nothing to do has none of these.
  gpucc_stream stream;
  gpucc_event ready; // on the user's stream
  gpucc_event done;  // on its own, after the packing, and later after the unpacking

  gpucc_stream follower; // the user's stream, from the beginning of an update to its end
  bool is_abandoned;     // MPI may still use the buffers: see team.h
};

// Runs the kernel with nothing to move. A device that cannot run it thus fails while all ranks are
// listening, and no update waits for a driver to compile it.
gpucc_status exchange_load_kernel(gpucc_grid_exchange exchange);

#endif
