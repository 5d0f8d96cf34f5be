// Events on OpenCL devices.
#ifndef RUNTIME_OPENCL_EVENTS_H
#define RUNTIME_OPENCL_EVENTS_H

#include "runtime/driver.h"
#include "runtime/opencl/api.h"

extern const EventFunctions OPENCL_EVENTS;

// The `follow` of its QueueFunctions.
gpucc_status opencl_follow_event(const Device *device, void *queue, void *event);

// For the driver's own events. The one to release may be null.
gpucc_status opencl_poll_event(ClEvent event, bool *is_done);
void opencl_release_event(ClEvent event);

#endif
