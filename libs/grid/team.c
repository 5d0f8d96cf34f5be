#include "libs/grid/team.h"

#include "libs/grid/errors.h"

#include <stdio.h>
#include <string.h>

// The analyser takes only MPI_Wait and MPI_Waitall for waits.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { TAG_ALARM, TAG_BYTES };              // on `general`
enum { TAG_COLLECTIVE, FIRST_SUBJECT_TAG }; // on `neighbourly`
enum { SUBJECT_TAGS = 32767 };              // every MPI has tags up to this
enum { MAX_REQUESTS = 2 * MAX_NEIGHBOURS };

static const char *const CALL_NAMES[] = {
    [CALL_CREATE] = "gpucc_grid_create",
    [CALL_DESTROY] = "gpucc_grid_destroy",
    [CALL_ALLOC] = "gpucc_grid_alloc",
    [CALL_GATHER] = "gpucc_grid_gather",
    [CALL_EXCHANGE_CREATE] = "gpucc_grid_exchange_create",
};

static gpucc_status from_mpi(int code) {
  if (code == MPI_SUCCESS) {
    return GPUCC_OK;
  }
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  return FAIL(GPUCC_ERROR_SYSTEM, "MPI failed: %s", text);
}

static gpucc_status check_mpi_is_running(void) {
  int is_initialized = 0;
  int is_finalized = 0;
  MPI_Initialized(&is_initialized);
  MPI_Finalized(&is_finalized);
  if (!is_initialized) {
    return INVALID("MPI is not initialised: call MPI_Init before making a grid");
  }
  return is_finalized ? INVALID("MPI has been finalised, and a grid needs it") : GPUCC_OK;
}

// ---- Alarms ----

bool team_is_spoilt(const Team *team) {
  return team->spoilt.status != GPUCC_OK;
}

static gpucc_status announce(const Report *report) {
  return FAIL(report->status, "%s", report->text);
}

gpucc_status team_check(Team *team) {
  return team_is_spoilt(team) ? announce(&team->spoilt) : check_mpi_is_running();
}

static void write_report(const Team *team, Report *report, gpucc_status status) {
  report->status = status;
  if (team->ranks == 1) {
    snprintf(report->text, sizeof report->text, "%s", gpucc_last_error());
  } else {
    snprintf(report->text, sizeof report->text, "on rank %d, %s", team->rank, gpucc_last_error());
  }
}

gpucc_status team_spoil(Team *team, gpucc_status status) {
  if (status == GPUCC_OK || team_is_spoilt(team)) {
    return status;
  }
  write_report(team, &team->spoilt, status);
  // A rank that has had an alarm takes no other, so nothing may wait for these.
  for (int rank = 0; rank < team->ranks; rank++) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank != team->rank && MPI_Isend(&team->spoilt, sizeof team->spoilt, MPI_BYTE, rank,
                                        TAG_ALARM, team->general, &request) == MPI_SUCCESS) {
      MPI_Request_free(&request);
    }
  }
  return announce(&team->spoilt);
}

// ---- Waiting ----

typedef struct {
  MPI_Request requests[MAX_REQUESTS + 1]; // with room for the alarm
  int count;
} Pending;

static MPI_Request *next_request(Pending *pending) {
  return &pending->requests[pending->count++];
}

static gpucc_status hear_alarm(Team *team) {
  team->alarm = MPI_REQUEST_NULL;
  team->spoilt = team->incoming_alarm;
  return announce(&team->spoilt);
}

static gpucc_status listen_for_alarm(Team *team) {
  int has_rung = 0;
  TRY(from_mpi(MPI_Test(&team->alarm, &has_rung, MPI_STATUS_IGNORE)));
  return has_rung ? hear_alarm(team) : GPUCC_OK;
}

static gpucc_status wait_for(Team *team, Pending *pending) {
  pending->requests[pending->count] = team->alarm;
  for (int left = pending->count; left > 0; left--) {
    int index = MPI_UNDEFINED;
    TRY(from_mpi(MPI_Waitany(pending->count + 1, pending->requests, &index, MPI_STATUS_IGNORE)));
    if (index == pending->count) {
      return hear_alarm(team);
    }
  }
  return GPUCC_OK;
}

// `code` is that of the call that made the requests.
static gpucc_status finish(Team *team, Pending *pending, int code) {
  return team_spoil(team, code == MPI_SUCCESS ? wait_for(team, pending) : from_mpi(code));
}

// ---- Messages ----

// Starts to receive a neighbour's next message, if that has come. It is looked at first, because
// Open MPI writes the whole of a message that is too long, past the end of the buffer.
static gpucc_status try_to_receive(Team *team, int tag, const Parcel *parcel, Pending *pending,
                                   int *has_come) {
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Status status;
  TRY(from_mpi(
      MPI_Improbe(parcel->rank, MPI_ANY_TAG, team->neighbourly, has_come, &message, &status)));
  if (!*has_come) {
    return GPUCC_OK;
  }
  int words = 0;
  TRY(from_mpi(MPI_Get_count(&status, MPI_UINT64_T, &words)));
  if (status.MPI_TAG != tag || (size_t)words != parcel->incoming_bytes / PARCEL_WORD_BYTES) {
    return INVALID("the ranks make different calls: rank %d is in another update, or in another of "
                   "the grid's functions",
                   parcel->rank);
  }
  return from_mpi(
      MPI_Imrecv(parcel->incoming, words, MPI_UINT64_T, &message, next_request(pending)));
}

static gpucc_status swap(Team *team, int tag, const Parcel *parcels, int count) {
  Pending pending = {0};
  for (const Parcel *parcel = parcels; parcel < parcels + count; parcel++) {
    TRY(from_mpi(MPI_Isend(parcel->outgoing, (int)(parcel->outgoing_bytes / PARCEL_WORD_BYTES),
                           MPI_UINT64_T, parcel->rank, tag, team->neighbourly,
                           next_request(&pending))));
  }
  int has_come[MAX_NEIGHBOURS] = {0};
  while (pending.count < 2 * count) {
    TRY(listen_for_alarm(team));
    for (int i = 0; i < count; i++) {
      TRY(has_come[i] ? GPUCC_OK : try_to_receive(team, tag, &parcels[i], &pending, &has_come[i]));
    }
  }
  return wait_for(team, &pending);
}

gpucc_status team_swap(Team *team, unsigned subject, const Parcel *parcels, int count) {
  int tag = FIRST_SUBJECT_TAG + (int)(subject % SUBJECT_TAGS);
  return team_spoil(team, swap(team, tag, parcels, count));
}

gpucc_status team_send(Team *team, int rank, const void *bytes, int count) {
  Pending pending = {0};
  int code =
      MPI_Issend(bytes, count, MPI_BYTE, rank, TAG_BYTES, team->general, next_request(&pending));
  return finish(team, &pending, code);
}

gpucc_status team_receive(Team *team, int rank, void *bytes, int count) {
  Pending pending = {0};
  int code =
      MPI_Irecv(bytes, count, MPI_BYTE, rank, TAG_BYTES, team->general, next_request(&pending));
  return finish(team, &pending, code);
}

// ---- Agreement ----

// A neighbour that is in an update instead gets this in place of its halo, and raises the alarm.
static gpucc_status greet_neighbours(Team *team) {
  Parcel parcels[MAX_NEIGHBOURS] = {0};
  for (int i = 0; i < team->neighbour_count; i++) {
    parcels[i].rank = team->neighbours[i];
  }
  return team_spoil(team, swap(team, TAG_COLLECTIVE, parcels, team->neighbour_count));
}

static gpucc_status vote(Team *team, Call call, gpucc_status status, const Facts *facts) {
  Ballot *ballot = &team->ballot;
  *ballot =
      (Ballot){.failure = status == GPUCC_OK ? 0 : team->ranks - team->rank, .values = {call}};
  for (int i = 0; i < facts->count; i++) {
    ballot->values[1 + i] = facts->items[i].value;
  }
  for (int i = 0; i <= MAX_FACTS; i++) {
    ballot->complements[i] = ~ballot->values[i];
  }
  Pending pending = {0};
  int code = MPI_Iallreduce(MPI_IN_PLACE, ballot, sizeof *ballot / sizeof ballot->failure,
                            MPI_INT64_T, MPI_MAX, team->general, next_request(&pending));
  return finish(team, &pending, code);
}

static gpucc_status share_verdict(Team *team, int failed_rank) {
  Pending pending = {0};
  int code = MPI_Ibcast(&team->verdict, sizeof team->verdict, MPI_BYTE, failed_rank, team->general,
                        next_request(&pending));
  TRY(finish(team, &pending, code));
  return announce(&team->verdict);
}

static gpucc_status compare(const Fact *fact, long long least, long long greatest) {
  if (least == greatest) {
    return GPUCC_OK;
  }
  char along[sizeof " along x"] = "";
  if (fact->axis) {
    snprintf(along, sizeof along, " along %c", fact->axis);
  }
  if (fact->is_opaque) {
    return INVALID("the ranks differ in %s%s", fact->name, along);
  }
  return INVALID("the ranks differ in %s%s: from %lld to %lld", fact->name, along, least, greatest);
}

static gpucc_status count_votes(Team *team, const Facts *facts) {
  const Ballot *ballot = &team->ballot;
  if (ballot->values[0] != ~ballot->complements[0]) {
    // All ranks see this, so it needs no alarm.
    team->spoilt.status = GPUCC_ERROR_INVALID_VALUE;
    snprintf(team->spoilt.text, sizeof team->spoilt.text,
             "the ranks make different calls: %s and %s", CALL_NAMES[~ballot->complements[0]],
             CALL_NAMES[ballot->values[0]]);
    return announce(&team->spoilt);
  }
  if (ballot->failure != 0) {
    return share_verdict(team, team->ranks - (int)ballot->failure);
  }
  for (int i = 0; i < facts->count; i++) {
    TRY(compare(&facts->items[i], ~ballot->complements[1 + i], ballot->values[1 + i]));
  }
  return GPUCC_OK;
}

gpucc_status team_agree(Team *team, Call call, gpucc_status status, const Facts *facts) {
  static const Facts none;
  if (!facts || status != GPUCC_OK) {
    facts = &none;
  }
  if (status != GPUCC_OK && !team_is_spoilt(team)) {
    write_report(team, &team->verdict, status);
  }
  TRY(team_check(team));
  TRY(greet_neighbours(team));
  TRY(vote(team, call, status, facts));
  return count_votes(team, facts);
}

// ---- The team's life ----

static gpucc_status duplicate(MPI_Comm communicator, MPI_Comm *copy) {
  TRY(from_mpi(MPI_Comm_dup(communicator, copy)));
  return from_mpi(MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN));
}

gpucc_status team_open(Team *team, MPI_Comm communicator) {
  *team = (Team){.general = MPI_COMM_NULL, .neighbourly = MPI_COMM_NULL, .alarm = MPI_REQUEST_NULL};
  TRY(check_mpi_is_running());
  if (communicator == MPI_COMM_NULL || !communicator) {
    return INVALID("the communicator is null");
  }
  int is_inter = 0;
  TRY(from_mpi(MPI_Comm_test_inter(communicator, &is_inter)));
  if (is_inter) {
    return INVALID("a grid cannot be made on an intercommunicator");
  }
  TRY(duplicate(communicator, &team->general));
  TRY(duplicate(team->general, &team->neighbourly));
  TRY(from_mpi(MPI_Comm_rank(team->general, &team->rank)));
  return from_mpi(MPI_Comm_size(team->general, &team->ranks));
}

gpucc_status team_rank_on_node(const Team *team, int *rank) {
  MPI_Comm node = MPI_COMM_NULL;
  TRY(from_mpi(
      MPI_Comm_split_type(team->general, MPI_COMM_TYPE_SHARED, team->rank, MPI_INFO_NULL, &node)));
  int code = MPI_Comm_rank(node, rank);
  MPI_Comm_free(&node);
  return from_mpi(code);
}

static void add_neighbour(Team *team, int rank) {
  for (int i = 0; i < team->neighbour_count; i++) {
    if (team->neighbours[i] == rank) {
      return;
    }
  }
  team->neighbours[team->neighbour_count++] = rank;
}

gpucc_status team_settle(Team *team, const Split *split) {
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    int rank = split_neighbour(split, team->rank, direction);
    if (rank != NO_RANK && rank != team->rank) {
      add_neighbour(team, rank);
    }
  }
  int code = MPI_Irecv(&team->incoming_alarm, sizeof team->incoming_alarm, MPI_BYTE, MPI_ANY_SOURCE,
                       TAG_ALARM, team->general, &team->alarm);
  return team_spoil(team, from_mpi(code));
}

void team_close(Team *team) {
  int is_finalized = 0;
  MPI_Finalized(&is_finalized);
  if (is_finalized) {
    return;
  }
  if (team->alarm != MPI_REQUEST_NULL) {
    MPI_Cancel(&team->alarm);
    MPI_Wait(&team->alarm, MPI_STATUS_IGNORE);
  }
  // A new communicator could get the messages that are still on their way to these.
  if (team_is_spoilt(team)) {
    return;
  }
  if (team->neighbourly != MPI_COMM_NULL) {
    MPI_Comm_free(&team->neighbourly);
  }
  if (team->general != MPI_COMM_NULL) {
    MPI_Comm_free(&team->general);
  }
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
