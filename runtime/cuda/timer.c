// CUDA's events, for timers.
#include "runtime/cuda/timer.h"

#include "runtime/cuda/context.h"

static bool create(void **event) {
  CudaEvent created = NULL;
  bool is_created = cuda.cuEventCreate(&created, CU_EVENT_DEFAULT) == CUDA_SUCCESS;
  *event = is_created ? created : NULL;
  return is_created;
}

static bool record(void *event, void *stream) {
  return cuda.cuEventRecord(event, stream) == CUDA_SUCCESS;
}

static TimerState poll(void *event) {
  CudaResult result = cuda.cuEventQuery(event);
  if (result == CUDA_ERROR_NOT_READY) {
    return TIMER_RUNNING;
  }
  return result == CUDA_SUCCESS ? TIMER_STOPPED : TIMER_EMPTY;
}

// The header now means a second version by this name, which drivers before CUDA 12.8 lack.
static bool measure(void *from, void *to, float *milliseconds) {
  return cuda.cuEventElapsedTime(milliseconds, from, to) == CUDA_SUCCESS;
}

static void destroy(void *event) {
  cuda.cuEventDestroy_v2(event);
}

const EventCalls CUDA_EVENT_CALLS = {create, record, poll, measure, destroy};

// Many programs end with cudaDeviceReset, which takes the events with it.
static bool has_been_reset(const CudaDevice *state) {
  unsigned flags = 0;
  int is_active = 0;
  return cuda.cuDevicePrimaryCtxGetState(state->handle, &flags, &is_active) == CUDA_SUCCESS &&
         !is_active;
}

void cuda_read_timer(const Device *device, Timer *timer) {
  CudaDevice *state = device->state;
  if (has_been_reset(state)) {
    state->clock.latest = NULL;
    timer->state = TIMER_EMPTY;
    return;
  }
  CudaContext displaced = NULL;
  cuda_enter(device, &displaced);
  event_pair_read(&state->clock, timer);
  cuda_leave(device, displaced, CUDA_SUCCESS);
}
