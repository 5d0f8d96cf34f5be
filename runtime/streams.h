// What is behind a gpucc_stream.
#ifndef RUNTIME_STREAMS_H
#define RUNTIME_STREAMS_H

#include "runtime/devices.h"
#include "runtime/handles.h"
#include "runtime/pool/blocks.h"

// Numbers of frees so far, on a stream and on its device's default one.
typedef struct {
  uint64_t own, of_default;
} Frees;

// For pool/progress.c. Whoever sets the default stream's flag may use this on all streams.
typedef struct {
  atomic_bool is_being_polled;
  void *event;
  atomic_bool is_pending;
  Frees pending; // before the event
  // The default stream's frees before which this one's own work is over.
  _Atomic uint64_t passed;
} Progress;

typedef struct Stream {
  Device *device;
  void *queue;
  Slot *slot;      // null for a default stream
  unsigned number; // 0 for a default stream, and otherwise small, and unique among those that exist
  bool is_wrapped;
  bool is_independent;
  // Since it was last waited for, a kernel that may print has been queued on it, or before an event
  // that it follows.
  atomic_bool has_logged, follows_log;
  // An allocation queues nothing, though it has a place in the order of the default stream.
  atomic_bool ends_in_allocation; // so a wait for this one must also follow the default stream
  atomic_bool has_others_before;  // of a default stream: work that nothing queued on it follows
  atomic_bool has_unseen_others;  // likewise for good, because another library has a stream
  Shelf shelf;
  Progress progress;
} Stream;

// For all that gpucc knows, a wrapped stream may.
static inline bool may_follow_default(const Stream *stream) {
  return stream->slot && !stream->is_independent;
}

static inline Stream *stream_default(const Device *device) {
  return device->default_stream;
}

gpucc_status stream_acquire_named(gpucc_stream handle, Stream **stream);

// Call it after work has been queued. A flag that all threads share is written only if it changes.
static inline void stream_note_work(Stream *stream) {
  if (may_follow_default(stream)) {
    atomic_store_explicit(&stream->ends_in_allocation, false, memory_order_relaxed);
    Stream *usual = stream_default(stream->device);
    if (!usual->has_others_before) {
      usual->has_others_before = true;
    }
  }
}

// Null is the current device's default stream. Until it is released, no thread destroys it.
static inline gpucc_status stream_acquire(gpucc_stream handle, Stream **stream) {
  if (handle) {
    return stream_acquire_named(handle, stream);
  }
  Device *device = NULL;
  gpucc_status status = device_current(&device);
  *stream = status == GPUCC_OK ? stream_default(device) : NULL;
  return status;
}

static inline void stream_release(Stream *stream) {
  if (stream->slot) {
    slot_release(stream->slot);
  }
}

// Acquires the device's next stream that is not the default one. `*position` starts as 0. Null at
// the end.
Stream *stream_acquire_next(const Device *device, uint32_t *position);

// As gpucc_stream_sync.
gpucc_status stream_sync(Stream *stream);

// Waits for all that the stream's next work would follow, so that the host can do that work.
gpucc_status stream_take_turn(Stream *stream);

// Follows a call that has waited for the stream, and returns its status.
gpucc_status stream_flush_log(Stream *stream, gpucc_status status);

void streams_destroy_all(const Device *device);

// Gives a device its default stream, before any thread can use it.
void streams_start(Device *device);

#endif
