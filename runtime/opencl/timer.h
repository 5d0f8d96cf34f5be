// Timers on OpenCL devices.
#ifndef RUNTIME_OPENCL_TIMER_H
#define RUNTIME_OPENCL_TIMER_H

#include "runtime/driver.h"
#include "runtime/opencl/api.h"

// Takes over the events of the first and the last of its commands. With only one command, the first
// is null. Without the last, which a failure or a null timer leaves null, the timer stays empty.
void opencl_start_timer(Timer *timer, ClEvent first, ClEvent last);

void opencl_read_timer(const Device *device, Timer *timer);

#endif
