// Makes, finds and waits for streams.
#include "runtime/streams.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/log.h"
#include "runtime/pool/progress.h"

#include <stdlib.h>

static Stream default_streams[MAX_DEVICES];

void streams_start(Device *device) {
  device->default_stream = &default_streams[device->index];
  device->default_stream->device = device;
}

static gpucc_status fail_unknown(gpucc_stream handle) {
  return FAIL(GPUCC_ERROR_INVALID_VALUE, "%s",
              (uintptr_t)handle % HANDLE_KINDS == HANDLE_STREAM
                  ? "the stream has been destroyed, or its device reset"
                  : "the stream is not one of gpucc's; gpucc_stream_wrap takes a vendor's");
}

static bool is_default_handle(gpucc_stream handle) {
  return (uintptr_t)handle % HANDLE_KINDS == HANDLE_DEFAULT_STREAM &&
         (uintptr_t)handle / HANDLE_KINDS < (uintptr_t)devices_so_far();
}

gpucc_status stream_acquire_named(gpucc_stream handle, Stream **stream) {
  if (is_default_handle(handle)) {
    *stream = &default_streams[(uintptr_t)handle / HANDLE_KINDS];
    return GPUCC_OK;
  }
  const Slot *slot = slot_acquire(HANDLE_STREAM, handle);
  *stream = slot ? slot->object : NULL;
  return slot ? GPUCC_OK : fail_unknown(handle);
}

Stream *stream_acquire_next(const Device *device, uint32_t *position) {
  for (Slot *slot = NULL; (slot = slot_acquire_next(HANDLE_STREAM, position)); slot_release(slot)) {
    Stream *stream = slot->object;
    if (stream->device == device) {
      return stream;
    }
  }
  return NULL;
}

// ---- Making and destroying ----

gpucc_status gpucc_stream_default(gpucc_stream *stream, int device) {
  if (!stream) {
    return FAIL_NULL(stream);
  }
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  *stream = status == GPUCC_OK ? as_handle((uintptr_t)device * HANDLE_KINDS + HANDLE_DEFAULT_STREAM)
                               : NULL;
  return status;
}

static gpucc_status make_queue(Stream *stream, unsigned flags, void *native) {
  const QueueFunctions *queues = stream->device->driver->queues;
  if (flags & ~(unsigned)(GPUCC_STREAM_INDEPENDENT | GPUCC_STREAM_URGENT)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the flags %#x are unknown", flags);
  }
  if (!native) {
    return queues->create(stream->device, flags, &stream->queue);
  }
  stream->is_wrapped = true;
  return queues->wrap ? queues->wrap(stream->device, native, &stream->queue)
                      : FAIL(GPUCC_ERROR_UNSUPPORTED, "its back end takes no other library's");
}

static void note_other_library(const Stream *stream) {
  if (may_follow_default(stream)) {
    stream_default(stream->device)->has_unseen_others = true;
  }
}

static gpucc_status create_on(Device *device, unsigned flags, void *native, gpucc_stream *handle) {
  Stream *stream = calloc(1, sizeof *stream);
  gpucc_status status =
      stream ? slot_take(HANDLE_STREAM, stream, &stream->slot) : FAIL_HOST_MEMORY();
  if (status == GPUCC_OK) {
    stream->device = device;
    stream->number = stream->slot->index + 1;
    stream->is_independent = flags & GPUCC_STREAM_INDEPENDENT;
    status = make_queue(stream, flags, native);
    if (status == GPUCC_OK) {
      progress_begin(stream);
      if (native) {
        note_other_library(stream);
      }
      *handle = slot_open(HANDLE_STREAM, stream->slot);
      return GPUCC_OK;
    }
    slot_give_back(HANDLE_STREAM, stream->slot);
  }
  free(stream);
  return FAIL(status, "cannot %s a stream on " DEVICE_FORMAT ": %s", native ? "wrap" : "create",
              DEVICE_ARGUMENTS(device), gpucc_last_error());
}

static gpucc_status create(int index, unsigned flags, void *native, gpucc_stream *handle) {
  DEFER_CANCELLATION();
  *handle = NULL;
  Device *device = NULL;
  gpucc_status status = device_at(index, &device);
  return status == GPUCC_OK ? create_on(device, flags, native, handle) : status;
}

gpucc_status gpucc_stream_create(gpucc_stream *stream, int device, unsigned flags) {
  return stream ? create(device, flags, NULL, stream) : FAIL_NULL(stream);
}

// To CUDA and HIP, null is the default stream.
gpucc_status gpucc_stream_wrap(gpucc_stream *stream, int device, void *native) {
  if (!stream) {
    return FAIL_NULL(stream);
  }
  return native ? create(device, 0, native, stream) : gpucc_stream_default(stream, device);
}

// Takes the place of a release. It returns false if another thread is destroying the stream.
static bool destroy(Stream *stream) {
  if (!slot_close(stream->slot)) {
    return false;
  }
  const Device *device = stream->device;
  device->driver->wait(device, stream->queue); // Another thread may have added work.
  progress_end(stream);
  device->driver->queues->destroy(device, stream->queue, stream->is_wrapped);
  slot_give_back(HANDLE_STREAM, stream->slot);
  free(stream);
  return true;
}

gpucc_status gpucc_stream_destroy(gpucc_stream stream) {
  DEFER_CANCELLATION();
  if (!stream || is_default_handle(stream)) {
    return GPUCC_OK;
  }
  const Slot *slot = slot_acquire(HANDLE_STREAM, stream);
  if (!slot) {
    return fail_unknown(stream);
  }
  Stream *found = slot->object;
  gpucc_status status = progress_sync(found);
  if (status != GPUCC_OK && status != GPUCC_ERROR_KERNEL_FAULT) {
    stream_release(found);
    return status;
  }
  return destroy(found) ? status : fail_unknown(stream);
}

void streams_destroy_all(const Device *device) {
  uint32_t position = 0;
  for (Stream *stream = NULL; (stream = stream_acquire_next(device, &position));) {
    destroy(stream);
  }
}

// ---- Waiting ----

// To print takes a wait for the whole device, which a stream that has not printed is spared.
gpucc_status stream_flush_log(Stream *stream, gpucc_status status) {
  bool has_logged = atomic_exchange(&stream->has_logged, false);
  has_logged |= atomic_exchange(&stream->follows_log, false);
  return has_logged || !stream->slot || status != GPUCC_OK ? log_flush(stream->device, status)
                                                           : status;
}

gpucc_status stream_sync(Stream *stream) {
  if (stream->ends_in_allocation) {
    return stream_take_turn(stream);
  }
  return stream_flush_log(stream, device_sync_queue(stream->device, stream->queue));
}

// An event follows the default stream as any work does. On CUDA a sync of its stream does not wait
// for that.
gpucc_status stream_take_turn(Stream *stream) {
  const Device *device = stream->device;
  const EventFunctions *events = device->driver->events;
  void *event = NULL;
  stream->ends_in_allocation = false;
  gpucc_status status =
      may_follow_default(stream) ? events->create(device, false, &event) : GPUCC_OK;
  if (event) {
    status = events->record(device, event, stream->queue);
    status = status == GPUCC_OK ? events->sync(device, event) : status;
    events->destroy(device, event);
  }
  if (status != GPUCC_OK) {
    stream->ends_in_allocation = true; // for the next try
  }
  gpucc_status of_stream = device_sync_queue(device, stream->queue);
  return stream_flush_log(stream, of_stream != GPUCC_OK ? of_stream : status);
}

gpucc_status gpucc_stream_sync(gpucc_stream stream) {
  DEFER_CANCELLATION();
  Stream *found = NULL;
  gpucc_status status = stream_acquire(stream, &found);
  if (status == GPUCC_OK) {
    status = stream_sync(found);
    stream_release(found);
  }
  return status;
}

// ---- Questions ----

gpucc_status gpucc_stream_query(gpucc_stream stream, int *is_done) {
  DEFER_CANCELLATION();
  Stream *found = NULL;
  gpucc_status status = is_done ? stream_acquire(stream, &found) : FAIL_NULL(is_done);
  if (status == GPUCC_OK) {
    bool answer = false;
    const QueueFunctions *queues = found->device->driver->queues;
    status = queues->poll(found->device, found->queue, &answer);
    if (status == GPUCC_OK && answer && found->ends_in_allocation) {
      status = queues->poll(found->device, NULL, &answer);
    }
    *is_done = answer;
    stream_release(found);
  }
  return status;
}

gpucc_status gpucc_stream_device(gpucc_stream stream, int *device) {
  Stream *found = NULL;
  gpucc_status status = device ? stream_acquire(stream, &found) : FAIL_NULL(device);
  if (status == GPUCC_OK) {
    *device = found->device->index;
    stream_release(found);
  }
  return status;
}

gpucc_status gpucc_stream_native(gpucc_stream stream, void **native) {
  DEFER_CANCELLATION();
  Stream *found = NULL;
  gpucc_status status = native ? stream_acquire(stream, &found) : FAIL_NULL(native);
  if (status == GPUCC_OK) {
    const QueueFunctions *queues = found->device->driver->queues;
    note_other_library(found);
    *native = NULL;
    status = queues->native ? queues->native(found->device, found->queue, native) : GPUCC_OK;
    stream_release(found);
  }
  return status;
}
