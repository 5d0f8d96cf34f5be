// Timers on AMD GPUs.
#ifndef RUNTIME_HIP_TIMER_H
#define RUNTIME_HIP_TIMER_H

#include "runtime/driver.h"
#include "runtime/event_pair.h"

extern const EventCalls HIP_EVENT_CALLS;

void hip_read_timer(const Device *device, Timer *timer);

#endif
