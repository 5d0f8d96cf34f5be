// Streams and events on AMD GPUs. A queue is the vendor's stream, and an event its event.
#ifndef RUNTIME_HIP_STREAMS_H
#define RUNTIME_HIP_STREAMS_H

#include "runtime/driver.h"

extern const QueueFunctions HIP_QUEUES;
extern const EventFunctions HIP_EVENTS;

#endif
