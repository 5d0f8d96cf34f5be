// Each stream is an in-order queue. OpenCL orders no queue with another, so markers and barriers
// give the default one its place among them.
#include "runtime/opencl/queue.h"

#include "runtime/opencl/events.h"
#include "runtime/opencl/faults.h"
#include "runtime/opencl/launch.h"
#include "runtime/opencl/memory.h"

#include <stdlib.h>
#include <unistd.h>

// Even in an idle queue a marker takes a while, so a question waits this long for it. An exposed
// queue needs a new one each time, and would never seem idle if that were too short.
enum {
  MARKER_PATIENCE = 200 * MICROSECOND,
  EXPOSED_MARKER_PATIENCE = 5 * MILLISECOND,
  MARKER_POLL_MICROSECONDS = 10,
};

// ---- The order ----

gpucc_status opencl_mark(OpenclQueue *queue) {
  ClEvent marker = NULL;
  gpucc_status status = OPENCL_CALL(clEnqueueMarkerWithWaitList, queue->handle, 0, NULL, &marker);
  if (status != GPUCC_OK) {
    return status;
  }
  // Until a flush it may never be reached.
  status = OPENCL_CALL(clFlush, queue->handle);
  opencl_release_event(status == GPUCC_OK ? queue->marker : marker);
  if (status == GPUCC_OK) {
    queue->marker = marker;
    queue->marked = queue->commands;
  }
  return status;
}

static bool has_marker_at_end(const OpenclQueue *queue) {
  return queue->marker && queue->marked == queue->commands;
}

gpucc_status opencl_follow_queue(OpenclQueue *queue, OpenclQueue *other) {
  gpucc_status status =
      has_marker_at_end(other) && !other->is_exposed ? GPUCC_OK : opencl_mark(other);
  queue->commands++;
  return status == GPUCC_OK
             ? OPENCL_CALL(clEnqueueBarrierWithWaitList, queue->handle, 1, &other->marker, NULL)
             : status;
}

// `*followed` counts the other's commands that the queue already follows.
static gpucc_status catch_up(OpenclQueue *queue, OpenclQueue *other, uint64_t *followed) {
  if (!other->is_exposed && (*followed == other->commands || other->finished == other->commands)) {
    return GPUCC_OK;
  }
  gpucc_status status = opencl_follow_queue(queue, other);
  *followed = status == GPUCC_OK ? other->commands : *followed;
  return status;
}

static gpucc_status follow_other_queues(OpenclDevice *state) {
  gpucc_status status = GPUCC_OK;
  for (OpenclQueue *other = state->queue.next; status == GPUCC_OK && other; other = other->next) {
    status =
        other->is_independent ? GPUCC_OK : catch_up(&state->queue, other, &other->before_default);
  }
  return status;
}

gpucc_status opencl_begin(OpenclDevice *state, OpenclQueue *queue) {
  gpucc_status status = GPUCC_OK;
  if (queue == &state->queue) {
    status = follow_other_queues(state);
  } else if (!queue->is_independent) {
    status = catch_up(queue, &state->queue, &queue->after_default);
  }
  queue->commands++;
  return status;
}

// ---- Waiting ----

// The long wait is outside the lock, so that other threads can launch meanwhile.
static gpucc_status finish_unlocked(OpenclDevice *state, OpenclQueue *queue) {
  uint64_t commands = queue->commands;
  queue->waiters++;
  pthread_mutex_unlock(&state->lock);
  gpucc_status status = OPENCL_CALL(clFinish, queue->handle);
  pthread_mutex_lock(&state->lock);
  queue->waiters--;
  if (status == GPUCC_OK && commands > queue->finished) {
    queue->finished = commands;
  }
  return status;
}

static gpucc_status finish_each(OpenclDevice *state, bool with_independent) {
  gpucc_status status = GPUCC_OK;
  for (OpenclQueue *queue = &state->queue; status == GPUCC_OK && queue; queue = queue->next) {
    status = with_independent || !queue->is_independent ? finish_unlocked(state, queue) : GPUCC_OK;
  }
  return status;
}

gpucc_status opencl_finish_all(OpenclDevice *state) {
  gpucc_status status = GPUCC_OK;
  for (OpenclQueue *queue = &state->queue; status == GPUCC_OK && queue; queue = queue->next) {
    status = OPENCL_CALL(clFinish, queue->handle);
  }
  return status;
}

bool opencl_may_follow_report(const OpenclDevice *state, const OpenclQueue *queue) {
  if (queue != &state->queue) {
    return queue->may_report || (!queue->is_independent && state->queue.may_report);
  }
  while (queue && (!queue->may_report || queue->is_independent)) {
    queue = queue->next;
  }
  return queue != NULL;
}

// All queues share the log and each kernel's fault word, so none may be using those.
static gpucc_status collect_reports(const Device *device) {
  OpenclDevice *state = device->state;
  gpucc_status status = GPUCC_OK;
  for (OpenclQueue *queue = &state->queue; status == GPUCC_OK && queue; queue = queue->next) {
    status = queue->may_report ? OPENCL_CALL(clFinish, queue->handle) : GPUCC_OK;
  }
  status = status == GPUCC_OK ? opencl_give_log_to_host(state) : status;
  status = status == GPUCC_OK ? opencl_collect_faults(device) : status;
  for (OpenclQueue *queue = &state->queue; status == GPUCC_OK && queue; queue = queue->next) {
    queue->may_report = false;
  }
  return status;
}

gpucc_status opencl_sync(const Device *device, void *queue, bool takes_fault) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  if (queue == ALL_QUEUES || opencl_may_follow_report(state, opencl_queue(state, queue))) {
    status = finish_each(state, true);
    status = status == GPUCC_OK ? collect_reports(device) : status;
  } else {
    status = queue ? finish_unlocked(state, queue) : finish_each(state, false);
  }
  return opencl_leave(state,
                      status == GPUCC_OK && takes_fault ? faults_report(&state->faults) : status);
}

// ---- Asking ----

static void pause_unlocked(OpenclDevice *state) {
  pthread_mutex_unlock(&state->lock);
  usleep(MARKER_POLL_MICROSECONDS);
  pthread_mutex_lock(&state->lock);
}

static gpucc_status poll_new_marker(OpenclDevice *state, OpenclQueue *queue, bool *is_done) {
  gpucc_status status = opencl_mark(queue);
  Nanoseconds deadline =
      host_time() + (queue->is_exposed ? EXPOSED_MARKER_PATIENCE : MARKER_PATIENCE);
  queue->waiters++;
  while (status == GPUCC_OK && (status = opencl_poll_event(queue->marker, is_done)) == GPUCC_OK &&
         !*is_done && host_time() < deadline) {
    pause_unlocked(state);
  }
  queue->waiters--;
  return status;
}

static gpucc_status poll_one(OpenclDevice *state, OpenclQueue *queue, bool *is_done) {
  *is_done = queue->finished == queue->commands && !queue->is_exposed;
  if (*is_done) {
    return GPUCC_OK;
  }
  // While an older marker has not been reached, a newer one would not be either.
  bool is_reached = true;
  gpucc_status status = queue->marker ? opencl_poll_event(queue->marker, &is_reached) : GPUCC_OK;
  if (status != GPUCC_OK || !is_reached) {
    return status;
  }
  *is_done = has_marker_at_end(queue) && !queue->is_exposed;
  return *is_done ? GPUCC_OK : poll_new_marker(state, queue, is_done);
}

static gpucc_status poll_queue(const Device *device, void *queue, bool *is_done) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  status = poll_one(state, opencl_queue(state, queue), is_done);
  for (OpenclQueue *other = queue ? NULL : state->queue.next;
       status == GPUCC_OK && *is_done && other; other = other->next) {
    status = other->is_independent ? GPUCC_OK : poll_one(state, other, is_done);
  }
  return opencl_leave(state, status);
}

// ---- Making and destroying ----

// Only such a queue gives its events times.
gpucc_status opencl_create_queue(const OpenclDevice *state, ClQueue *handle) {
  const uint64_t profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  ClResult result = CL_SUCCESS;
  *handle = opencl.clCreateCommandQueueWithProperties(state->context, state->facts.handle,
                                                      profiling, &result);
  return opencl_check("clCreateCommandQueueWithProperties", result);
}

// The wait at exit uses a queue that is still wrapped, which its maker may have released by then.
static gpucc_status retain_foreign(const OpenclDevice *state, ClQueue handle) {
  ClContext context = NULL;
  uint64_t properties = 0;
  gpucc_status status = OPENCL_CALL(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT,
                                    sizeof(ClContext), (void *)&context, NULL);
  if (status == GPUCC_OK) {
    status = OPENCL_CALL(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, sizeof properties,
                         &properties, NULL);
  }
  if (status == GPUCC_OK &&
      (context != state->context || (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "it must be in order, and of the context that gpucc_device_native gives");
  }
  return status == GPUCC_OK ? OPENCL_CALL(clRetainCommandQueue, handle) : status;
}

static gpucc_status add_queue(OpenclDevice *state, OpenclQueue wanted, void **queue) {
  OpenclQueue *added = malloc(sizeof *added);
  gpucc_status status = added ? opencl_enter(state) : FAIL_HOST_MEMORY();
  if (status == GPUCC_OK) {
    *added = wanted;
    status = wanted.handle ? retain_foreign(state, wanted.handle)
                           : opencl_create_queue(state, &added->handle);
    if (status == GPUCC_OK) {
      added->next = state->queue.next;
      *queue = state->queue.next = added;
    }
    opencl_leave(state, status);
  }
  if (status != GPUCC_OK) {
    free(added);
  }
  return status;
}

static gpucc_status create_queue(const Device *device, unsigned flags, void **queue) {
  return add_queue(device->state, (OpenclQueue){.is_independent = flags & GPUCC_STREAM_INDEPENDENT},
                   queue);
}

static gpucc_status wrap_queue(const Device *device, void *native, void **queue) {
  return add_queue(device->state,
                   (OpenclQueue){.handle = native, .is_independent = true, .is_exposed = true},
                   queue);
}

static void remove_queue(OpenclDevice *state, OpenclQueue *queue) {
  while (queue->waiters > 0) {
    pause_unlocked(state);
  }
  OpenclQueue *before = &state->queue;
  while (before->next != queue) {
    before = before->next;
  }
  before->next = queue->next;
  state->queue.may_report |= queue->may_report;
  state->log_queue = state->log_queue == queue ? NULL : state->log_queue;
  opencl_spare_argument_block(state, queue);
}

static void destroy_queue(const Device *device, void *queue, bool is_wrapped) {
  (void)is_wrapped;
  KEEP_MESSAGE();
  OpenclDevice *state = device->state;
  OpenclQueue *own = queue;
  if (opencl_enter(state) != GPUCC_OK) {
    return; // A child of fork leaves it alone.
  }
  opencl.clFinish(own->handle); // in case the caller's wait has failed
  remove_queue(state, own);
  opencl_release_event(own->marker);
  opencl.clReleaseCommandQueue(own->handle);
  opencl_leave(state, GPUCC_OK);
  free(own);
}

static gpucc_status native_queue(const Device *device, void *queue, void **native) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  own->is_exposed = true;
  *native = own->handle;
  return opencl_leave(state, GPUCC_OK);
}

const QueueFunctions OPENCL_QUEUES = {
    .create = create_queue,
    .wrap = wrap_queue,
    .destroy = destroy_queue,
    .poll = poll_queue,
    .follow = opencl_follow_event,
    .native = native_queue,
};
