// How one reduction tells all ranks whether any has failed, and whether their arguments agree.
#ifndef LIBS_GRID_BALLOT_H
#define LIBS_GRID_BALLOT_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stdint.h>

enum { MAX_FACTS = 24 };

typedef enum { CALL_CREATE, CALL_DESTROY, CALL_ALLOC, CALL_GATHER, CALL_EXCHANGE_CREATE } Call;

// Something that must be the same on all ranks.
typedef struct {
  const char *name;
  char axis;      // or 0
  bool is_opaque; // its value would mean nothing to the user
  int64_t value;
} Fact;

typedef struct {
  Fact items[MAX_FACTS];
  int count;
} Facts;

static inline void add_fact(Facts *facts, Fact fact) {
  facts->items[facts->count++] = fact;
}

// The reduction keeps the greatest of each member, so the complement gives the least value.
typedef struct {
  int64_t greatest, complement_of_least;
} Range;

// It has only int64_t, for MPI_MAX.
typedef struct {
  Range call;
  Range failed_rank;
  Range complaint; // a hash of the failure's status and message; 0 for success
  Range facts[MAX_FACTS];
} Ballot;

// One rank's vote. A failure comes with its message.
Ballot ballot_fill(int rank, Call call, gpucc_status status, const char *message,
                   const Facts *facts);

// The rest read a ballot that has been reduced.
gpucc_status ballot_check_calls(const Ballot *ballot);
gpucc_status ballot_check_facts(const Ballot *ballot, const Facts *facts);

// Whether any rank has failed, and the lowest that has.
bool ballot_find_failure(const Ballot *ballot, int *rank);

// Whether all ranks have the same status and message.
bool ballot_is_unanimous(const Ballot *ballot);

#endif
