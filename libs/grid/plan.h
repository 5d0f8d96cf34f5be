// Which boxes an update moves, and where they lie in its messages.
//
// All neighbours, also those across edges and corners, are served at once, each by one message.
#ifndef LIBS_GRID_PLAN_H
#define LIBS_GRID_PLAN_H

#include "libs/grid/piece.h"
#include "libs/grid/state.h"

typedef struct {
  Piece *pieces; // with room for MAX_NEIGHBOURS of each field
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
  Span outgoing, incoming; // of all peers
} Plan;

typedef struct {
  gpucc_grid grid;
  const gpucc_grid_field *fields; // with the addresses that kernels use
  size_t count;
  bool sends_to_self;
  char *buffer; // on the device; null to learn only its size, which is `incoming.end`
} PlanRequest;

// Fills in a plan whose two tables have been allocated.
gpucc_status plan_make(Plan *plan, const PlanRequest *request);

#endif
