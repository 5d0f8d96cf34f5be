// Which boxes an update moves, and where they lie in its messages.
//
// All neighbours, also those across edges and corners, are served at once, each by one message.
#ifndef LIBS_GRID_PLAN_H
#define LIBS_GRID_PLAN_H

#include "libs/grid/piece.h"
#include "libs/grid/state.h"

typedef struct {
  Piece *pieces; // on the host
  unsigned count, blocks;
} Moves;

// A message's place in the buffer, in bytes.
typedef struct {
  size_t start, end;
} Span;

typedef struct {
  int rank;
  Span outgoing, incoming;
} Peer;

typedef struct {
  Moves pack; // it also has the copies of a rank that is its own neighbour
  Moves unpack;
  Peer peers[MAX_NEIGHBOURS];
  int peer_count;
  char *buffer;
  Span outgoing, incoming; // of all peers
} Plan;

typedef struct {
  Grid *grid;
  const gpucc_grid_field *fields; // with the addresses that kernels use
  size_t count;
  bool sends_to_self;
} PlanRequest;

// The size of the buffer that holds all messages, both ways. It is 0 if there are none.
gpucc_status plan_measure(const PlanRequest *request, size_t *buffer_bytes);

// The buffer is on the device. The plan needs plan_free, also after a failure.
gpucc_status plan_make(Plan *plan, const PlanRequest *request, void *buffer);
void plan_free(Plan *plan);

#endif
