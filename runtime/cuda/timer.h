// Timers on NVIDIA GPUs.
#ifndef RUNTIME_CUDA_TIMER_H
#define RUNTIME_CUDA_TIMER_H

#include "runtime/driver.h"
#include "runtime/event_pair.h"

extern const EventCalls CUDA_EVENT_CALLS;

void cuda_read_timer(const Device *device, Timer *timer);

#endif
