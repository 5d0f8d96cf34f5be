// Reads a command's times from its event.
#include "runtime/opencl/timer.h"

#include "runtime/error.h"
#include "runtime/opencl/events.h"

enum { FIRST, LAST };

void opencl_start_timer(Timer *timer, ClEvent first, ClEvent last) {
  if (last) {
    timer->events[FIRST] = first;
    timer->events[LAST] = last;
    timer->state = TIMER_RUNNING;
  } else {
    opencl_release_event(first);
  }
}

static bool is_under_way(ClEvent event) {
  KEEP_MESSAGE();
  bool is_done = false;
  return opencl_poll_event(event, &is_done) == GPUCC_OK && !is_done;
}

// It fails unless the command is complete.
static bool read_time(ClEvent event, uint32_t which, Nanoseconds *time) {
  return opencl.clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

void opencl_read_timer(const Device *device, Timer *timer) {
  (void)device;
  ClEvent last = timer->events[LAST];
  ClEvent first = timer->events[FIRST] ? timer->events[FIRST] : last;
  if (is_under_way(last)) {
    return;
  }
  bool has_times = read_time(first, CL_PROFILING_COMMAND_QUEUED, &timer->queued) &&
                   read_time(first, CL_PROFILING_COMMAND_START, &timer->start) &&
                   read_time(last, CL_PROFILING_COMMAND_END, &timer->end);
  opencl_release_event(timer->events[FIRST]);
  opencl_release_event(last);
  timer->has_own_clock = true;
  timer->state = has_times ? TIMER_STOPPED : TIMER_EMPTY;
}
