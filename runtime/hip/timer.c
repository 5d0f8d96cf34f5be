// HIP's events, for timers.
#include "runtime/hip/timer.h"

#include "runtime/hip/current.h"

static bool create(void **event) {
  HipEvent created = NULL;
  *event = hip_succeeds(hip.hipEventCreateWithFlags(&created, hipEventDefault)) ? created : NULL;
  return *event != NULL;
}

static bool record(void *event, void *stream) {
  return hip_succeeds(hip.hipEventRecord(event, stream));
}

static TimerState poll(void *event) {
  HipResult result = hip.hipEventQuery(event);
  if (hip_succeeds(result)) {
    return TIMER_STOPPED;
  }
  return result == hipErrorNotReady ? TIMER_RUNNING : TIMER_EMPTY;
}

static bool measure(void *from, void *to, float *milliseconds) {
  return hip_succeeds(hip.hipEventElapsedTime(milliseconds, from, to));
}

static void destroy(void *event) {
  hip_succeeds(hip.hipEventDestroy(event));
}

const EventCalls HIP_EVENT_CALLS = {create, record, poll, measure, destroy};

// An event knows its device, which need not be current.
void hip_read_timer(const Device *device, Timer *timer) {
  HipDevice *state = device->state;
  event_pair_read(&state->clock, timer);
}
