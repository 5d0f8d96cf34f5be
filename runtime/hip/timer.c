// HIP's events, on the default stream.
#include "runtime/hip/timer.h"

#include "runtime/hip/current.h"

// The program must not take a failure here for one of its own.
static bool succeeds(HipResult result) {
  if (result != hipSuccess) {
    hip.hipGetLastError();
  }
  return result == hipSuccess;
}

static bool create(void **event) {
  HipEvent created = NULL;
  *event = succeeds(hip.hipEventCreate(&created)) ? created : NULL;
  return *event != NULL;
}

static bool record(void *event) {
  return succeeds(hip.hipEventRecord(event, NULL));
}

static TimerState poll(void *event) {
  HipResult result = hip.hipEventQuery(event);
  if (succeeds(result)) {
    return TIMER_STOPPED;
  }
  return result == hipErrorNotReady ? TIMER_RUNNING : TIMER_EMPTY;
}

static bool measure(void *from, void *to, float *milliseconds) {
  return succeeds(hip.hipEventElapsedTime(milliseconds, from, to));
}

static void destroy(void *event) {
  succeeds(hip.hipEventDestroy(event));
}

const EventCalls HIP_EVENT_CALLS = {create, record, poll, measure, destroy};

// An event knows its device, which need not be current.
void hip_read_timer(const Device *device, Timer *timer) {
  HipDevice *state = device->state;
  event_pair_read(&state->clock, timer);
}
