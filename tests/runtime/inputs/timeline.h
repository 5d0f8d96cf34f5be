// When a stand-in's work is done. With STAND_IN_TIMES=1 a kernel takes a microsecond for each block
// and a copy a nanosecond for each byte, and whoever waits for them really does. Otherwise they
// take no time. STAND_IN_DRIFT is the percentage by which the device's clock runs fast.
#ifndef TESTS_RUNTIME_INPUTS_TIMELINE_H
#define TESTS_RUNTIME_INPUTS_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

// All times are the device's, in nanoseconds.
typedef struct {
  int64_t origin; // its clock at the host's zero
  _Atomic int64_t busy_until;
} Timeline;

// For a device with a clock of its own: more than a float or a double holds to the nanosecond.
#define FAR_ORIGIN INT64_C(1700000000000000000)

static inline int64_t timeline_now(const Timeline *timeline) {
  const char *drift = getenv("STAND_IN_DRIFT");
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t host = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
  return timeline->origin + host + host / 100 * (drift ? strtol(drift, NULL, 10) : 0);
}

// When work that is queued now would start.
static inline int64_t timeline_next(Timeline *timeline) {
  int64_t now = timeline_now(timeline);
  return timeline->busy_until > now ? timeline->busy_until : (timeline->busy_until = now);
}

// These two add work after the last, and return its end.
static inline int64_t timeline_copy(Timeline *timeline, uint64_t bytes) {
  return timeline->busy_until += getenv("STAND_IN_TIMES") ? (int64_t)bytes : 0;
}

static inline int64_t timeline_launch(Timeline *timeline, uint64_t blocks) {
  return timeline_copy(timeline, blocks * 1000);
}

static inline void timeline_wait(const Timeline *timeline, int64_t time) {
  while (timeline_now(timeline) < time) {
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
  }
}

#endif
