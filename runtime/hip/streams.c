// HIP's own streams and events, which are ordered as CUDA's are.
#include "runtime/hip/streams.h"

#include "runtime/error.h"
#include "runtime/hip/current.h"

// ---- Streams ----

static HipResult make_stream(unsigned flags, HipStream *stream) {
  int least = 0;
  int priority = 0;
  HipResult result = flags & GPUCC_STREAM_URGENT
                         ? hip.hipDeviceGetStreamPriorityRange(&least, &priority)
                         : hipSuccess;
  unsigned order = flags & GPUCC_STREAM_INDEPENDENT ? hipStreamNonBlocking : hipStreamDefault;
  return result == hipSuccess ? hip.hipStreamCreateWithPriority(stream, order, priority) : result;
}

static gpucc_status create_stream(const Device *device, unsigned flags, void **queue) {
  ((HipDevice *)device->state)->has_streams = true;
  return ON_DEVICE(device, make_stream(flags, (HipStream *)queue));
}

static gpucc_status wrap_stream(const Device *device, void *native, void **queue) {
  if ((uintptr_t)native == HIP_STREAM_PER_THREAD) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "hipStreamPerThread is not one stream");
  }
  HipDevice *state = device->state;
  int ordinal = 0;
  gpucc_status status = ON_DEVICE(device, hip.hipStreamGetDevice(native, &ordinal));
  if (status == GPUCC_OK && ordinal != state->ordinal) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "it belongs to HIP's device %d", ordinal);
  }
  state->has_streams = true;
  *queue = native;
  return status;
}

static void destroy_stream(const Device *device, void *queue, bool is_wrapped) {
  (void)device;
  if (!is_wrapped) {
    hip_succeeds(hip.hipStreamDestroy(queue));
  }
}

static HipResult read_answer(HipResult result, bool *is_done) {
  *is_done = hip_succeeds(result);
  return result == hipErrorNotReady ? hipSuccess : result;
}

static gpucc_status poll_stream(const Device *device, void *queue, bool *is_done) {
  return ON_DEVICE(device, read_answer(hip.hipStreamQuery(queue), is_done));
}

static gpucc_status follow_event(const Device *device, void *queue, void *event) {
  return ON_DEVICE(device, hip.hipStreamWaitEvent(queue, event, 0));
}

static gpucc_status native_stream(const Device *device, void *queue, void **native) {
  (void)device;
  *native = queue;
  return GPUCC_OK;
}

const QueueFunctions HIP_QUEUES = {
    .create = create_stream,
    .wrap = wrap_stream,
    .destroy = destroy_stream,
    .poll = poll_stream,
    .follow = follow_event,
    .native = native_stream,
};

// ---- Events ----

static gpucc_status create_event(const Device *device, bool is_timed, void **event) {
  HipEvent created = NULL;
  gpucc_status status =
      ON_DEVICE(device, hip.hipEventCreateWithFlags(&created, is_timed ? hipEventDefault
                                                                       : hipEventDisableTiming));
  *event = status == GPUCC_OK ? created : NULL;
  return status;
}

static void destroy_event(const Device *device, void *event) {
  (void)device;
  hip_succeeds(hip.hipEventDestroy(event));
}

static gpucc_status record_event(const Device *device, void *event, void *queue) {
  return ON_DEVICE(device, hip.hipEventRecord(event, queue));
}

static gpucc_status sync_event(const Device *device, void *event) {
  return ON_DEVICE(device, hip_after_wait(hip.hipEventSynchronize(event)));
}

static gpucc_status poll_event(const Device *device, void *event, bool *is_done) {
  return ON_DEVICE(device, read_answer(hip.hipEventQuery(event), is_done));
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  float milliseconds = 0;
  gpucc_status status = ON_DEVICE(device, hip.hipEventElapsedTime(&milliseconds, start, end));
  *time = from_milliseconds(milliseconds);
  return status;
}

static void *native_event(const Device *device, void *event) {
  (void)device;
  return event;
}

const EventFunctions HIP_EVENTS = {
    .create = create_event,
    .destroy = destroy_event,
    .record = record_event,
    .sync = sync_event,
    .poll = poll_event,
    .measure = measure,
    .native = native_event,
};
