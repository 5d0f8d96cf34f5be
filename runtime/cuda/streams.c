// CUDA's own streams and events, whose order is the one that gpucc promises.
#include "runtime/cuda/streams.h"

#include "runtime/cuda/context.h"
#include "runtime/error.h"

// ---- Streams ----

static CudaResult make_stream(unsigned flags, CudaStream *stream) {
  int priority = 0;
  CudaResult result = flags & GPUCC_STREAM_URGENT
                          ? cuda.cuCtxGetStreamPriorityRange(NULL, &priority)
                          : CUDA_SUCCESS;
  unsigned order = flags & GPUCC_STREAM_INDEPENDENT ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
  return result == CUDA_SUCCESS ? cuda.cuStreamCreateWithPriority(stream, order, priority) : result;
}

static gpucc_status create_stream(const Device *device, unsigned flags, void **queue) {
  ((CudaDevice *)device->state)->has_streams = true;
  return IN_CONTEXT(device, make_stream(flags, (CudaStream *)queue));
}

static gpucc_status wrap_stream(const Device *device, void *native, void **queue) {
  if ((uintptr_t)native == CUDA_STREAM_PER_THREAD) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "cudaStreamPerThread is not one stream");
  }
  CudaDevice *state = device->state;
  CudaContext context = NULL;
  gpucc_status status = IN_CONTEXT(device, cuda.cuStreamGetCtx(native, &context));
  if (status == GPUCC_OK && context != state->context) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "it does not belong to the device's primary context");
  }
  state->has_streams = true;
  *queue = native;
  return status;
}

static void destroy_stream(const Device *device, void *queue, bool is_wrapped) {
  (void)device;
  if (!is_wrapped) {
    cuda.cuStreamDestroy_v2(queue);
  }
}

static CudaResult read_answer(CudaResult result, bool *is_done) {
  *is_done = result == CUDA_SUCCESS;
  return result == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS : result;
}

static gpucc_status poll_stream(const Device *device, void *queue, bool *is_done) {
  return IN_CONTEXT(device, read_answer(cuda.cuStreamQuery(queue), is_done));
}

static gpucc_status follow_event(const Device *device, void *queue, void *event) {
  return IN_CONTEXT(device, cuda.cuStreamWaitEvent(queue, event, 0));
}

static gpucc_status native_stream(const Device *device, void *queue, void **native) {
  (void)device;
  *native = queue;
  return GPUCC_OK;
}

const QueueFunctions CUDA_QUEUES = {
    .create = create_stream,
    .wrap = wrap_stream,
    .destroy = destroy_stream,
    .poll = poll_stream,
    .follow = follow_event,
    .native = native_stream,
};

// ---- Events ----

static gpucc_status create_event(const Device *device, bool is_timed, void **event) {
  CudaEvent created = NULL;
  gpucc_status status = IN_CONTEXT(
      device, cuda.cuEventCreate(&created, is_timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
  *event = status == GPUCC_OK ? created : NULL;
  return status;
}

static void destroy_event(const Device *device, void *event) {
  (void)device;
  cuda.cuEventDestroy_v2(event);
}

static gpucc_status record_event(const Device *device, void *event, void *queue) {
  return IN_CONTEXT(device, cuda.cuEventRecord(event, queue));
}

static gpucc_status sync_event(const Device *device, void *event) {
  return IN_CONTEXT(device, cuda.cuEventSynchronize(event));
}

static gpucc_status poll_event(const Device *device, void *event, bool *is_done) {
  return IN_CONTEXT(device, read_answer(cuda.cuEventQuery(event), is_done));
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  float milliseconds = 0;
  gpucc_status status = IN_CONTEXT(device, cuda.cuEventElapsedTime(&milliseconds, start, end));
  *time = from_milliseconds(milliseconds);
  return status;
}

static void *native_event(const Device *device, void *event) {
  (void)device;
  return event;
}

const EventFunctions CUDA_EVENTS = {
    .create = create_event,
    .destroy = destroy_event,
    .record = record_event,
    .sync = sync_event,
    .poll = poll_event,
    .measure = measure,
    .native = native_event,
};
