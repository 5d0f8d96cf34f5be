// Timers for CUDA and HIP, which put an event before the work and one after it.
#ifndef RUNTIME_EVENT_PAIR_H
#define RUNTIME_EVENT_PAIR_H

#include "runtime/timer.h"

// What a driver can do with events. A failure leaves nothing behind.
typedef struct {
  bool (*create)(void **event);
  bool (*record)(void *event, void *stream);
  TimerState (*poll)(void *event);
  bool (*measure)(void *from, void *to, float *milliseconds);
  void (*destroy)(void *event);
} EventCalls;

// The drivers tell only the time between two events, as a float, which after a minute has lost the
// microseconds. So a device's clock is carried from each event that is read to the next.
typedef struct {
  const EventCalls *calls;
  void *latest;
  Nanoseconds time_of_latest;
} EventClock;

void event_pair_record_first(const EventClock *clock, void *stream, Timer *timer);
void event_pair_record_second(const EventClock *clock, void *stream, Timer *timer, bool is_queued);

// Call these just before and after the work is queued, with the device current. The timer may be
// null, which costs only the test.
static inline void event_pair_begin(const EventClock *clock, void *stream, Timer *timer) {
  if (__builtin_expect(timer != NULL, false)) {
    event_pair_record_first(clock, stream, timer);
  }
}

static inline void event_pair_end(const EventClock *clock, void *stream, Timer *timer,
                                  bool is_queued) {
  if (__builtin_expect(timer != NULL, false)) {
    event_pair_record_second(clock, stream, timer, is_queued);
  }
}

// As a Driver's `read_timer`.
void event_pair_read(EventClock *clock, Timer *timer);

#endif
