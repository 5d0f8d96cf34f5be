// Reads a command's times from its event.
#include "runtime/opencl/timer.h"

void opencl_start_timer(Timer *timer, ClEvent event) {
  if (event) {
    timer->events[0] = event;
    timer->state = TIMER_RUNNING;
  }
}

// The status counts down to CL_COMPLETE, and is negative after a failure.
static bool is_under_way(ClEvent event) {
  int32_t status = CL_COMPLETE;
  opencl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status > CL_COMPLETE;
}

// It fails unless the command is complete.
static bool read_time(ClEvent event, uint32_t which, Nanoseconds *time) {
  return opencl.clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

void opencl_read_timer(const Device *device, Timer *timer) {
  (void)device;
  ClEvent event = timer->events[0];
  if (is_under_way(event)) {
    return;
  }
  bool has_times = read_time(event, CL_PROFILING_COMMAND_QUEUED, &timer->queued) &&
                   read_time(event, CL_PROFILING_COMMAND_START, &timer->start) &&
                   read_time(event, CL_PROFILING_COMMAND_END, &timer->end);
  opencl.clReleaseEvent(event);
  timer->has_own_clock = true;
  timer->state = has_times ? TIMER_STOPPED : TIMER_EMPTY;
}
