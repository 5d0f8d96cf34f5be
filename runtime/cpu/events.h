// Events on the CPU devices.
#ifndef RUNTIME_CPU_EVENTS_H
#define RUNTIME_CPU_EVENTS_H

#include "runtime/driver.h"

extern const EventFunctions CPU_EVENTS;

// The `follow` of its QueueFunctions.
gpucc_status cpu_follow_event(const Device *device, void *queue, void *event);

#endif
