// All streams of a device share its command queue, and run in the order of submission, which keeps
// every order that they promise. A stream or an event is then a place in that one series, and a
// wait for it is none for what comes later.
#include "runtime/metal/streams.h"

#include "runtime/metal/queue.h"

#include <stdlib.h>

typedef struct {
  uint64_t end;
  Object latest; // the command buffer before it, unless that had retired
  Nanoseconds recorded;
} MetalEvent;

// ---- Streams ----

static gpucc_status create_stream(const Device *device, unsigned flags, void **queue) {
  (void)device;
  (void)flags;
  *queue = calloc(1, sizeof(MetalStream));
  return *queue ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void destroy_stream(const Device *device, void *queue, bool is_wrapped) {
  (void)device;
  (void)is_wrapped;
  free(queue);
}

static gpucc_status poll_stream(const Device *device, void *queue, bool *is_done) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  *is_done = metal_has_reached(device, metal_end_of(device->state, queue));
  return metal_leave(device, GPUCC_OK);
}

static gpucc_status follow_event(const Device *device, void *queue, void *event) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  MetalStream *stream = queue;
  uint64_t end = ((const MetalEvent *)event)->end;
  if (stream && end > stream->end) {
    stream->end = end;
  }
  return metal_leave(device, GPUCC_OK);
}

static gpucc_status native_stream(const Device *device, void *queue, void **native) {
  (void)queue;
  gpucc_status status = metal_prepare(device);
  *native = status == GPUCC_OK ? ((const MetalDevice *)device->state)->queue : NULL;
  return status;
}

const QueueFunctions METAL_QUEUES = {
    .create = create_stream,
    .destroy = destroy_stream,
    .poll = poll_stream,
    .follow = follow_event,
    .native = native_stream,
};

// ---- Events ----

static gpucc_status create_event(const Device *device, bool is_timed, void **event) {
  (void)device;
  (void)is_timed;
  *event = calloc(1, sizeof(MetalEvent));
  return *event ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void destroy_event(const Device *device, void *event) {
  KEEP_MESSAGE();
  MetalEvent *own = event;
  if (own->latest && metal_enter(device) == GPUCC_OK) {
    SEND(own->latest, release);
    metal_leave(device, GPUCC_OK);
  }
  free(own);
}

static gpucc_status record_event(const Device *device, void *event, void *queue) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  MetalDevice *state = device->state;
  MetalEvent *own = event;
  SEND(own->latest, release);
  *own = (MetalEvent){state->submitted, metal_retain_pending(state, state->submitted), host_time()};
  if (queue) {
    ((MetalStream *)queue)->end = own->end;
  }
  return metal_leave(device, GPUCC_OK);
}

static gpucc_status sync_event(const Device *device, void *event) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  metal_wait_until(device, ((const MetalEvent *)event)->end);
  return metal_leave(device, faults_report(&((MetalDevice *)device->state)->faults));
}

static gpucc_status poll_event(const Device *device, void *event, bool *is_done) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  *is_done = metal_has_reached(device, ((const MetalEvent *)event)->end);
  return metal_leave(device, GPUCC_OK);
}

static Nanoseconds time_of(const MetalEvent *event) {
  Nanoseconds end = event->latest ? from_seconds(SEND(event->latest, end_time)) : 0;
  return end > event->recorded ? end : event->recorded;
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  *time = time_of(end) - time_of(start);
  return metal_leave(device, GPUCC_OK);
}

const EventFunctions METAL_EVENTS = {
    .create = create_event,
    .destroy = destroy_event,
    .record = record_event,
    .sync = sync_event,
    .poll = poll_event,
    .measure = measure,
};
