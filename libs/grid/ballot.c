#include "libs/grid/ballot.h"

#include "libs/errors.h"

#include <limits.h>
#include <stdio.h>

// It comes after every real rank.
enum { NO_FAILED_RANK = INT_MAX };

static const char *const CALL_NAMES[] = {
    [CALL_CREATE] = "gpucc_grid_create",
    [CALL_DESTROY] = "gpucc_grid_destroy",
    [CALL_ALLOC] = "gpucc_grid_alloc",
    [CALL_GATHER] = "gpucc_grid_gather",
    [CALL_EXCHANGE_CREATE] = "gpucc_grid_exchange_create",
};

static Range only(int64_t value) {
  return (Range){value, ~value};
}

static int64_t least(Range range) {
  return ~range.complement_of_least;
}

static int64_t hash_complaint(gpucc_status status, const char *message) {
  const uint64_t multiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = status;
  for (; *message; message++) {
    hash = (hash ^ hash >> 32) * multiplier + (unsigned char)*message;
  }
  return (int64_t)(hash << 1 | 1);
}

Ballot ballot_fill(int rank, Call call, gpucc_status status, const char *message,
                   const Facts *facts) {
  bool has_failed = status != GPUCC_OK;
  Ballot ballot = {.call = only(call),
                   .failed_rank = only(has_failed ? rank : NO_FAILED_RANK),
                   .complaint = only(has_failed ? hash_complaint(status, message) : 0)};
  for (int i = 0; i < facts->count; i++) {
    ballot.facts[i] = only(facts->items[i].value);
  }
  return ballot;
}

gpucc_status ballot_check_calls(const Ballot *ballot) {
  if (least(ballot->call) == ballot->call.greatest) {
    return GPUCC_OK;
  }
  return INVALID("the ranks make different calls: %s and %s", CALL_NAMES[least(ballot->call)],
                 CALL_NAMES[ballot->call.greatest]);
}

static gpucc_status compare(const Fact *fact, Range range) {
  long long lowest = least(range);
  long long greatest = range.greatest;
  if (lowest == greatest) {
    return GPUCC_OK;
  }
  char along[sizeof " along x"] = "";
  if (fact->axis) {
    snprintf(along, sizeof along, " along %c", fact->axis);
  }
  if (fact->is_opaque) {
    return INVALID("the ranks differ in %s%s", fact->name, along);
  }
  return INVALID("the ranks differ in %s%s: from %lld to %lld", fact->name, along, lowest,
                 greatest);
}

gpucc_status ballot_check_facts(const Ballot *ballot, const Facts *facts) {
  for (int i = 0; i < facts->count; i++) {
    TRY(compare(&facts->items[i], ballot->facts[i]));
  }
  return GPUCC_OK;
}

bool ballot_find_failure(const Ballot *ballot, int *rank) {
  *rank = (int)least(ballot->failed_rank);
  return *rank != NO_FAILED_RANK;
}

bool ballot_is_unanimous(const Ballot *ballot) {
  return least(ballot->complaint) == ballot->complaint.greatest;
}
