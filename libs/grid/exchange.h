// What an exchange holds.
#ifndef LIBS_GRID_EXCHANGE_H
#define LIBS_GRID_EXCHANGE_H

#include "libs/grid/plan.h"

// A table of pieces on the device, for one launch.
typedef struct {
  void *table;
  unsigned count, blocks;
} Launch;

struct Exchange {
  Grid *grid;
  Exchange *next;
  uint32_t number; // the same on all ranks
  gpucc_grid_field *fields;
  size_t count;

  Launch pack, unpack;
  void *buffer;  // on the device: the outgoing messages, and then the incoming
  void *staging; // the same in pinned memory, or null if MPI takes the device's
  Span outgoing, incoming;
  Parcel parcels[MAX_NEIGHBOURS];
  int parcel_count;
  bool has_copy_engines; // the device copies while a kernel fills it

  // An exchange with nothing to do has none of these.
  gpucc_stream stream;
  gpucc_event ready; // after the packing
  gpucc_event done;  // when the messages can go, and later after the unpacking

  gpucc_stream follower; // the user's stream, from the beginning of an update to its end
  bool is_abandoned;     // MPI may still use the buffers: see team.h
};

// Takes it from its grid, and releases it.
gpucc_status exchange_destroy(Exchange *exchange);

// Runs the kernel with nothing to move. A device that cannot run it thus fails while all ranks are
// listening, and no update waits for a driver to compile it.
gpucc_status exchange_load_kernel(Exchange *exchange);

#endif
