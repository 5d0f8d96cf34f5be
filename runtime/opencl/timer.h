// Timers on OpenCL devices. The queue must have been made for profiling.
#ifndef RUNTIME_OPENCL_TIMER_H
#define RUNTIME_OPENCL_TIMER_H

#include "runtime/driver.h"
#include "runtime/opencl/api.h"

// Takes over the event of a command that has been queued. Both may be null.
void opencl_start_timer(Timer *timer, ClEvent event);

void opencl_read_timer(const Device *device, Timer *timer);

#endif
