// The two sides take turns on one stream, and a time is the median of the rounds.
#include "bench/array_contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Several runs are queued at once, so that the device does not wait for the host.
enum { ROUNDS = 7, RUNS = 5 };

static gpucc_stream stream;
static gpucc_event start;
static gpucc_event end;

typedef struct {
  int cases;
  double sum_of_logarithms, worst;
  char worst_name[64];
} Score;
static Score score;

static double milliseconds_of(Contestant *contestant, const void *context) {
  contestant(context, stream);
  MUST(gpucc_event_record(start, stream));
  for (int run = 0; run < RUNS; run++) {
    contestant(context, stream);
  }
  MUST(gpucc_event_record(end, stream));
  double seconds = 0;
  MUST(gpucc_event_elapsed(start, end, &seconds));
  return seconds * 1e3 / RUNS;
}

void contest(const char *name, Contestant *own, Contestant *peer, const void *context) {
  double own_times[ROUNDS];
  double peer_times[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    own_times[round] = milliseconds_of(own, context);
    peer_times[round] = milliseconds_of(peer, context);
  }
  double own_time = median(own_times, ROUNDS);
  double peer_time = median(peer_times, ROUNDS);
  double ratio = peer_time / own_time;
  printf("  %-44s %8.3f %8.3f %6.2f\n", name, own_time, peer_time, ratio);
  score.sum_of_logarithms += log(ratio);
  if (score.cases++ == 0 || ratio < score.worst) {
    score.worst = ratio;
    snprintf(score.worst_name, sizeof score.worst_name, "%s", name);
  }
}

void run_group(const char *name, const char *peer, void (*run_cases)(void)) {
  MUST(gpucc_stream_create(&stream, 0, 0));
  MUST(gpucc_event_create(&start, 0, 0));
  MUST(gpucc_event_create(&end, 0, 0));
  score = (Score){0};
  printf("\n%-46s %8s %8s %6s\n", name, "gpucc/ms", peer, "speed");
  run_cases();
  printf("  Geometric mean %.2f; worst %.2f, %s\n", exp(score.sum_of_logarithms / score.cases),
         score.worst, score.worst_name);
  MUST(gpucc_event_destroy(start));
  MUST(gpucc_event_destroy(end));
  MUST(gpucc_stream_destroy(stream));
}

gpucc_array make_vector(gpucc_type type) {
  gpucc_array vector;
  MUST(gpucc_array_create(&vector, 0, type, GPUCC_SHAPE(ELEMENTS)));
  return vector;
}

void require_same(const gpucc_array *own, const gpucc_array *peers) {
  enum { PIECE = 1 << 24 };
  static char *pieces;
  if (!pieces) {
    MUST(gpucc_alloc_pinned((void **)&pieces, 2 * (size_t)PIECE));
  }
  size_t bytes = (size_t)gpucc_array_count(own) * gpucc_type_size(own->type);
  for (size_t done = 0; done < bytes; done += PIECE) {
    size_t size = bytes - done < PIECE ? bytes - done : PIECE;
    MUST(gpucc_copy(pieces, (char *)own->data + done, size));
    MUST(gpucc_copy(pieces + PIECE, (char *)peers->data + done, size));
    require(memcmp(pieces, pieces + PIECE, size) == 0, "gpucc's result is not the peer's");
  }
}
