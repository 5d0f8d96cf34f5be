// An event holds the marker of its latest record, which the device's lock guards.
#include "runtime/opencl/events.h"

#include "runtime/opencl/queue.h"

#include <stdlib.h>

typedef struct {
  ClEvent marker;
  atomic_bool may_follow_report;
} OpenclEvent;

// The status counts down to CL_COMPLETE, and is negative after a failure.
gpucc_status opencl_poll_event(ClEvent event, bool *is_done) {
  int32_t execution = CL_COMPLETE;
  gpucc_status status = OPENCL_CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                    sizeof execution, &execution, NULL);
  *is_done = status == GPUCC_OK && execution <= CL_COMPLETE;
  return status;
}

void opencl_release_event(ClEvent event) {
  if (event) {
    opencl.clReleaseEvent(event);
  }
}

static gpucc_status create(const Device *device, bool is_timed, void **event) {
  (void)device;
  (void)is_timed;
  *event = calloc(1, sizeof(OpenclEvent));
  return *event ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void destroy(const Device *device, void *event) {
  if (!opencl_is_inherited(device->state)) {
    opencl_release_event(((OpenclEvent *)event)->marker);
  }
  free(event);
}

static gpucc_status record(const Device *device, void *event, void *queue) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  status = opencl_begin(state, own);
  status = status == GPUCC_OK ? opencl_mark(own) : status;
  status = status == GPUCC_OK ? OPENCL_CALL(clRetainEvent, own->marker) : status;
  if (status == GPUCC_OK) {
    OpenclEvent *recorded = event;
    opencl_release_event(recorded->marker);
    recorded->marker = own->marker;
    recorded->may_follow_report = opencl_may_follow_report(state, own);
  }
  return opencl_leave(state, status);
}

gpucc_status opencl_follow_event(const Device *device, void *queue, void *event) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  const OpenclEvent *followed = event;
  own->may_report |= followed->may_follow_report;
  status = opencl_begin(state, own);
  if (status == GPUCC_OK) {
    status = OPENCL_CALL(clEnqueueBarrierWithWaitList, own->handle, 1, &followed->marker, NULL);
  }
  return opencl_leave(state, status);
}

// Another thread may record the event again meanwhile.
static gpucc_status retain_marker(const Device *device, const void *event, ClEvent *marker) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  ClEvent latest = ((const OpenclEvent *)event)->marker;
  status = OPENCL_CALL(clRetainEvent, latest);
  *marker = status == GPUCC_OK ? latest : NULL;
  return opencl_leave(state, status);
}

static gpucc_status sync_event(const Device *device, void *event) {
  OpenclEvent *own = event;
  if (own->may_follow_report) {
    gpucc_status status = opencl_sync(device, ALL_QUEUES, true);
    own->may_follow_report = status != GPUCC_OK;
    return status;
  }
  ClEvent marker = NULL;
  gpucc_status status = retain_marker(device, event, &marker);
  status = status == GPUCC_OK ? OPENCL_CALL(clWaitForEvents, 1, &marker) : status;
  opencl_release_event(marker);
  return status;
}

static gpucc_status poll_event(const Device *device, void *event, bool *is_done) {
  ClEvent marker = NULL;
  gpucc_status status = retain_marker(device, event, &marker);
  status = status == GPUCC_OK ? opencl_poll_event(marker, is_done) : status;
  opencl_release_event(marker);
  return status;
}

static gpucc_status read_time(const Device *device, const void *event, Nanoseconds *time) {
  ClEvent marker = NULL;
  gpucc_status status = retain_marker(device, event, &marker);
  if (status == GPUCC_OK) {
    status = OPENCL_CALL(clGetEventProfilingInfo, marker, CL_PROFILING_COMMAND_END, sizeof *time,
                         time, NULL);
  }
  opencl_release_event(marker);
  return status;
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  Nanoseconds times[2] = {0, 0};
  gpucc_status status = read_time(device, start, &times[0]);
  status = status == GPUCC_OK ? read_time(device, end, &times[1]) : status;
  *time = times[1] - times[0];
  return status;
}

static void *native_event(const Device *device, void *event) {
  OpenclDevice *state = device->state;
  if (opencl_is_inherited(state)) {
    return NULL;
  }
  pthread_mutex_lock(&state->lock);
  ClEvent marker = ((const OpenclEvent *)event)->marker;
  pthread_mutex_unlock(&state->lock);
  return marker;
}

const EventFunctions OPENCL_EVENTS = {
    .create = create,
    .destroy = destroy,
    .record = record,
    .sync = sync_event,
    .poll = poll_event,
    .measure = measure,
    .native = native_event,
};
