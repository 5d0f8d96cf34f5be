// Streams and events on NVIDIA GPUs. A queue is the vendor's stream, and an event its event.
#ifndef RUNTIME_CUDA_STREAMS_H
#define RUNTIME_CUDA_STREAMS_H

#include "runtime/driver.h"

extern const QueueFunctions CUDA_QUEUES;
extern const EventFunctions CUDA_EVENTS;

#endif
