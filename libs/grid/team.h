// How a grid's ranks talk, so that a failure on one reaches all and leaves none waiting.
//
// A collective call checks its arguments with team_agree. A rank that fails anywhere else raises an
// alarm, which spoils the team. Each wait for MPI also listens for one, and passes it on. What MPI
// had under way is then abandoned, so the memory that it may still use must never be freed.
#ifndef LIBS_GRID_TEAM_H
#define LIBS_GRID_TEAM_H

#include "libs/grid/ballot.h"
#include "libs/grid/split.h"

#include <stdint.h>

enum { REPORT_BYTES = 1000 };

typedef struct {
  gpucc_status status;
  char text[REPORT_BYTES];
} Report;

typedef struct {
  MPI_Comm general;
  MPI_Comm neighbourly; // messages are taken in order, so that a wrong tag is seen
  int rank, ranks;
  Ranks neighbours, listeners;
  MPI_Request alarm;
  Report spoilt; // its status is GPUCC_OK until then
  Report incoming_alarm, verdict;
  Ballot ballot;
} Team;

// What goes to one neighbour, and comes from it. Each way that is at most INT_MAX whole words.
enum { PARCEL_WORD_BYTES = sizeof(uint64_t) };
typedef struct {
  int rank;
  const void *outgoing;
  void *incoming;
  size_t outgoing_bytes, incoming_bytes;
} Parcel;

// Fails, without a word to other ranks, only if there is no way to reach them.
gpucc_status team_open(Team *team, MPI_Comm communicator);

// Once the ranks have agreed on a split, this starts to listen for alarms. The team must not move.
gpucc_status team_settle(Team *team, const Split *split);

// Releases what the team has of MPI. One that is spoilt keeps its communicators.
void team_close(Team *team);

// Fails if the team is spoilt, or MPI has been finalised.
gpucc_status team_check(Team *team);

bool team_is_spoilt(const Team *team);

// Passes a status on. A failure, with the thread's last error, spoils the team on every rank.
gpucc_status team_spoil(Team *team, gpucc_status status);

// Collective. Fails on all ranks if `status` is a failure on any, or the facts differ. They may be
// null, and after a failure they are not looked at.
gpucc_status team_agree(Team *team, Call call, gpucc_status status, const Facts *facts);

// Swaps parcels with neighbours, each of which must be doing so with the same `subject`.
gpucc_status team_swap(Team *team, unsigned subject, const Parcel *parcels, int count);

// A send ends only once its receive has begun, so a receiver is never flooded.
gpucc_status team_send(Team *team, int rank, const void *bytes, int count);
gpucc_status team_receive(Team *team, int rank, void *bytes, int count);

// Collective. The calling rank's place on its node: the launcher's number, if each of the team's
// ranks there has its own, and otherwise its place among those.
gpucc_status team_rank_on_node(const Team *team, int from_launcher, int *rank);

#endif
