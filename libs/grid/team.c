#include "libs/grid/team.h"

#include "libs/errors.h"

#include <stdio.h>
#include <string.h>

// The analyser takes only MPI_Wait and MPI_Waitall for waits.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { TAG_ALARM, TAG_BYTES };              // on `general`
enum { TAG_COLLECTIVE, FIRST_SUBJECT_TAG }; // on `neighbourly`
enum { SUBJECT_TAGS = 32767 };              // every MPI has tags up to this
enum { MAX_REQUESTS = 2 * MAX_NEIGHBOURS, MAX_RANKS_ON_NODE = 4096 };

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

static Report last_report(gpucc_status status) {
  Report report = {.status = status};
  snprintf(report.text, sizeof report.text, "%s", gpucc_last_error());
  return report;
}

static gpucc_status blame(int rank, gpucc_status status, const char *message) {
  return FAIL(status, "on rank %d, %s", rank, message);
}

// Each rank does this once, whether the failure is its own or one that it has heard of.
static gpucc_status raise_alarm(Team *team, Report report) {
  team->spoilt = report;
  // A rank that has had an alarm takes no other, so nothing may wait for these.
  for (int i = 0; i < team->listeners.count; i++) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (MPI_Isend(&team->spoilt, sizeof team->spoilt, MPI_BYTE, team->listeners.items[i], TAG_ALARM,
                  team->general, &request) == MPI_SUCCESS) {
      MPI_Request_free(&request);
    }
  }
  return announce(&team->spoilt);
}

gpucc_status team_spoil(Team *team, gpucc_status status) {
  if (status == GPUCC_OK || team_is_spoilt(team)) {
    return status;
  }
  if (team->ranks > 1) {
    blame(team->rank, status, gpucc_last_error());
  }
  return raise_alarm(team, last_report(status));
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
  return raise_alarm(team, team->incoming_alarm);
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
  for (int i = 0; i < team->neighbours.count; i++) {
    parcels[i].rank = team->neighbours.items[i];
  }
  return team_spoil(team, swap(team, TAG_COLLECTIVE, parcels, team->neighbours.count));
}

static gpucc_status vote(Team *team, Call call, gpucc_status status, const Facts *facts) {
  team->ballot = ballot_fill(team->rank, call, status, team->verdict.text, facts);
  Pending pending = {0};
  int code = MPI_Iallreduce(MPI_IN_PLACE, &team->ballot, sizeof team->ballot / sizeof(int64_t),
                            MPI_INT64_T, MPI_MAX, team->general, next_request(&pending));
  return finish(team, &pending, code);
}

static gpucc_status share_verdict(Team *team, int failed_rank) {
  Report *verdict = &team->verdict;
  if (ballot_is_unanimous(&team->ballot)) {
    return announce(verdict);
  }
  Pending pending = {0};
  int code = MPI_Ibcast(verdict, sizeof *verdict, MPI_BYTE, failed_rank, team->general,
                        next_request(&pending));
  TRY(finish(team, &pending, code));
  return blame(failed_rank, verdict->status, verdict->text);
}

static gpucc_status count_votes(Team *team, const Facts *facts) {
  gpucc_status status = ballot_check_calls(&team->ballot);
  if (status != GPUCC_OK) {
    return raise_alarm(team, last_report(status));
  }
  int failed_rank = 0;
  return ballot_find_failure(&team->ballot, &failed_rank)
             ? share_verdict(team, failed_rank)
             : ballot_check_facts(&team->ballot, facts);
}

gpucc_status team_agree(Team *team, Call call, gpucc_status status, const Facts *facts) {
  static const Facts none;
  if (!facts || status != GPUCC_OK) {
    facts = &none;
  }
  if (status != GPUCC_OK && !team_is_spoilt(team)) {
    team->verdict = last_report(status);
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

// A variable that ranks have only inherited, as from a batch script, is the same in all of them.
static gpucc_status check_distinct(MPI_Comm node, int number, bool *are_distinct) {
  unsigned char is_taken[MAX_RANKS_ON_NODE] = {0};
  if (number >= 0 && number < MAX_RANKS_ON_NODE) {
    is_taken[number] = true;
  }
  TRY(from_mpi(
      MPI_Allreduce(MPI_IN_PLACE, is_taken, MAX_RANKS_ON_NODE, MPI_UNSIGNED_CHAR, MPI_MAX, node)));
  int taken = 0;
  for (int i = 0; i < MAX_RANKS_ON_NODE; i++) {
    taken += is_taken[i];
  }
  int ranks = 0;
  TRY(from_mpi(MPI_Comm_size(node, &ranks)));
  *are_distinct = taken == ranks;
  return GPUCC_OK;
}

gpucc_status team_rank_on_node(const Team *team, int from_launcher, int *rank) {
  MPI_Comm node = MPI_COMM_NULL;
  TRY(from_mpi(
      MPI_Comm_split_type(team->general, MPI_COMM_TYPE_SHARED, team->rank, MPI_INFO_NULL, &node)));
  bool are_distinct = false;
  gpucc_status status = check_distinct(node, from_launcher, &are_distinct);
  *rank = from_launcher;
  if (status == GPUCC_OK && !are_distinct) {
    status = from_mpi(MPI_Comm_rank(node, rank));
  }
  MPI_Comm_free(&node);
  return status;
}

gpucc_status team_settle(Team *team, const Split *split) {
  team->neighbours = split_neighbours(split, team->rank);
  team->listeners = split_listeners(split, team->rank);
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
