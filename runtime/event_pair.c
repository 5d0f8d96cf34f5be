// Times work between two events.
#include "runtime/event_pair.h"

enum { BEFORE, AFTER };

static void release_events(const EventClock *clock, Timer *timer, TimerState state) {
  for (int i = BEFORE; i <= AFTER; i++) {
    if (timer->events[i]) {
      clock->calls->destroy(timer->events[i]);
      timer->events[i] = NULL;
    }
  }
  timer->state = state;
}

// Both are made first, because an idle device counts all that the host does between the two.
void event_pair_record_first(const EventClock *clock, void *stream, Timer *timer) {
  const EventCalls *calls = clock->calls;
  timer->state = TIMER_RUNNING;
  if (!calls->create(&timer->events[BEFORE]) || !calls->create(&timer->events[AFTER]) ||
      !calls->record(timer->events[BEFORE], stream)) {
    release_events(clock, timer, TIMER_EMPTY);
  }
}

void event_pair_record_second(const EventClock *clock, void *stream, Timer *timer, bool is_queued) {
  if (timer->state == TIMER_RUNNING &&
      !(is_queued && clock->calls->record(timer->events[AFTER], stream))) {
    release_events(clock, timer, TIMER_EMPTY);
  }
}

static bool measure(const EventClock *clock, void *from, void *to, Nanoseconds *time) {
  float milliseconds = 0;
  bool is_measured = clock->calls->measure(from, to, &milliseconds);
  *time = from_milliseconds(milliseconds);
  return is_measured;
}

static bool read_times(EventClock *clock, Timer *timer) {
  Nanoseconds gap = 0;
  Nanoseconds duration = 0;
  if ((clock->latest && !measure(clock, clock->latest, timer->events[BEFORE], &gap)) ||
      !measure(clock, timer->events[BEFORE], timer->events[AFTER], &duration)) {
    return false;
  }
  timer->has_own_clock = true;
  timer->queued = timer->start = clock->time_of_latest + gap;
  timer->end = clock->time_of_latest = timer->start + duration;
  void *earlier = clock->latest;
  clock->latest = timer->events[AFTER];
  timer->events[AFTER] = earlier;
  return true;
}

void event_pair_read(EventClock *clock, Timer *timer) {
  TimerState state = clock->calls->poll(timer->events[AFTER]);
  if (state != TIMER_RUNNING) {
    bool has_times = state == TIMER_STOPPED && read_times(clock, timer);
    release_events(clock, timer, has_times ? TIMER_STOPPED : TIMER_EMPTY);
  }
}
