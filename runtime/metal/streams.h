// Streams and events on Metal devices.
#ifndef RUNTIME_METAL_STREAMS_H
#define RUNTIME_METAL_STREAMS_H

#include "runtime/driver.h"

extern const QueueFunctions METAL_QUEUES;
extern const EventFunctions METAL_EVENTS;

#endif
