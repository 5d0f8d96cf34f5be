// When one launch, copy or fill ran on its device. A driver starts a timer as it queues the work,
// and it is read later, so that timing waits for nothing. It belongs to one command, and not to a
// queue.
#ifndef RUNTIME_TIMER_H
#define RUNTIME_TIMER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef int64_t Nanoseconds;
enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

// A kernel that never ends must not keep the program from ending, so a wait at exit only polls.
enum { EXIT_PATIENCE_SECONDS = 5, EXIT_POLL_MICROSECONDS = 500 };

static inline Nanoseconds from_seconds(double seconds) {
  return (Nanoseconds)(seconds * SECOND + (seconds < 0 ? -0.5 : 0.5));
}

static inline Nanoseconds from_milliseconds(float milliseconds) {
  return from_seconds((double)milliseconds * MILLISECOND / SECOND);
}

typedef enum {
  TIMER_EMPTY,   // it could not be started, or the work has failed
  TIMER_RUNNING, // it must stay where it is, and holds the driver's objects
  TIMER_STOPPED, // it has the times
} TimerState;

// It starts as zeros.
typedef struct {
  _Atomic TimerState state;
  Nanoseconds start, end;
  // A device's own clock may have any origin. On it, `queued` is the earliest moment that is known
  // to follow the call that queued the work.
  bool has_own_clock;
  Nanoseconds queued;
  void *events[2]; // the driver's
} Timer;

// On a Mac it is the clock of mach_absolute_time, which is also Metal's.
static inline Nanoseconds host_time(void) {
  struct timespec now;
#ifdef __APPLE__
  clock_gettime(CLOCK_UPTIME_RAW, &now);
#else
  clock_gettime(CLOCK_MONOTONIC, &now);
#endif
  return (Nanoseconds)now.tv_sec * SECOND + now.tv_nsec;
}

// For work that the host does itself. The timer may be null.
static inline void timer_start_on_host(Timer *timer) {
  if (timer) {
    timer->start = host_time();
  }
}

static inline void timer_stop_on_host(Timer *timer) {
  if (timer) {
    timer->end = host_time();
    timer->state = TIMER_STOPPED;
  }
}

#endif
