// Makes and records events, and lets streams and the host wait for them.
#include "runtime/events.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/log.h"
#include "runtime/profile/profile.h"
#include "runtime/streams.h"

#include <stdlib.h>

typedef struct {
  Device *device;
  void *state; // the driver's
  Slot *slot;
  bool is_timed;
  atomic_bool is_recorded;
  atomic_bool follows_log; // kernels before it on its own stream may have printed
} Event;

static gpucc_status fail_unknown(gpucc_event handle) {
  return FAIL(GPUCC_ERROR_INVALID_VALUE, "%s",
              (uintptr_t)handle % HANDLE_KINDS == HANDLE_EVENT
                  ? "the event has been destroyed, or its device reset"
                  : "the event is not from gpucc_event_create");
}

static gpucc_status acquire(gpucc_event handle, Event **event) {
  const Slot *slot = slot_acquire(HANDLE_EVENT, handle);
  *event = slot ? slot->object : NULL;
  return slot ? GPUCC_OK : fail_unknown(handle);
}

// The event may be null.
static gpucc_status release(Event *event, gpucc_status status) {
  if (event) {
    slot_release(event->slot);
  }
  return status;
}

static const EventFunctions *functions_of(const Event *event) {
  return event->device->driver->events;
}

// ---- Making and destroying ----

static gpucc_status create_on(Device *device, unsigned flags, gpucc_event *handle) {
  if (flags & ~(unsigned)GPUCC_EVENT_UNTIMED) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the flags %#x are unknown", flags);
  }
  Event *event = calloc(1, sizeof *event);
  gpucc_status status = event ? slot_take(HANDLE_EVENT, event, &event->slot) : FAIL_HOST_MEMORY();
  if (status == GPUCC_OK) {
    event->device = device;
    event->is_timed = !(flags & GPUCC_EVENT_UNTIMED);
    status = functions_of(event)->create(device, event->is_timed, &event->state);
    if (status == GPUCC_OK) {
      *handle = slot_open(HANDLE_EVENT, event->slot);
      return GPUCC_OK;
    }
    slot_give_back(HANDLE_EVENT, event->slot);
  }
  free(event);
  return status;
}

gpucc_status gpucc_event_create(gpucc_event *event, int device, unsigned flags) {
  DEFER_CANCELLATION();
  if (!event) {
    return FAIL_NULL(event);
  }
  *event = NULL;
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status != GPUCC_OK) {
    return status;
  }
  status = create_on(found, flags, event);
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "cannot create an event on " DEVICE_FORMAT ": %s",
                                   DEVICE_ARGUMENTS(found), gpucc_last_error());
}

// Takes the place of a release. It returns false if another thread is destroying the event.
static bool destroy(Event *event) {
  if (!slot_close(event->slot)) {
    return false;
  }
  functions_of(event)->destroy(event->device, event->state);
  slot_give_back(HANDLE_EVENT, event->slot);
  free(event);
  return true;
}

gpucc_status gpucc_event_destroy(gpucc_event event) {
  DEFER_CANCELLATION();
  Event *found = NULL;
  gpucc_status status = event ? acquire(event, &found) : GPUCC_OK;
  return !found || destroy(found) ? status : fail_unknown(event);
}

void events_destroy_all(const Device *device) {
  uint32_t position = 0;
  for (Slot *slot = NULL; (slot = slot_acquire_next(HANDLE_EVENT, &position));) {
    Event *event = slot->object;
    if (event->device == device) {
      destroy(event);
    } else {
      slot_release(slot);
    }
  }
}

// ---- Events and streams ----

static gpucc_status record(Event *event, Stream *stream) {
  if (event->device != stream->device) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot record an event of " DEVICE_FORMAT " on a stream of " DEVICE_FORMAT,
                DEVICE_ARGUMENTS(event->device), DEVICE_ARGUMENTS(stream->device));
  }
  gpucc_status status = functions_of(event)->record(event->device, event->state, stream->queue);
  if (status == GPUCC_OK) {
    event->follows_log = stream->has_logged;
    event->is_recorded = true;
  }
  return status;
}

static gpucc_status sync_event(Event *event) {
  if (!event->is_recorded) {
    return GPUCC_OK;
  }
  Nanoseconds began = profile_begin_wait(event->device);
  gpucc_status status = functions_of(event)->sync(event->device, event->state);
  profile_end_wait(event->device, began, "sync");
  return atomic_exchange(&event->follows_log, false) || status != GPUCC_OK
             ? log_flush(event->device, status)
             : status;
}

static gpucc_status follow(Event *event, Stream *stream) {
  const Device *device = stream->device;
  bool is_shared = event->device == device ||
                   (event->device->driver == device->driver && device->driver->shares_events);
  if (!is_shared || !event->is_recorded) {
    return sync_event(event);
  }
  if (event->follows_log && event->device == device) {
    stream->follows_log = true;
  }
  if (may_follow_default(stream)) {
    stream_default(device)->has_others_before = true;
  }
  return device->driver->queues->follow(device, stream->queue, event->state);
}

static gpucc_status with_both(gpucc_event event_handle, gpucc_stream stream_handle,
                              gpucc_status (*act)(Event *, Stream *)) {
  DEFER_CANCELLATION();
  Event *event = NULL;
  Stream *stream = NULL;
  gpucc_status status = acquire(event_handle, &event);
  status = status == GPUCC_OK ? stream_acquire(stream_handle, &stream) : status;
  if (status == GPUCC_OK) {
    status = act(event, stream);
    status = status == GPUCC_OK ? status : log_flush(stream->device, status);
    stream_release(stream);
  }
  return release(event, status);
}

gpucc_status gpucc_event_record(gpucc_event event, gpucc_stream stream) {
  return with_both(event, stream, record);
}

gpucc_status gpucc_stream_wait(gpucc_stream stream, gpucc_event event) {
  return with_both(event, stream, follow);
}

// ---- Events and the host ----

gpucc_status gpucc_event_sync(gpucc_event event) {
  DEFER_CANCELLATION();
  Event *found = NULL;
  gpucc_status status = acquire(event, &found);
  return release(found, status == GPUCC_OK ? sync_event(found) : status);
}

gpucc_status gpucc_event_query(gpucc_event event, int *is_done) {
  DEFER_CANCELLATION();
  Event *found = NULL;
  gpucc_status status = is_done ? acquire(event, &found) : FAIL_NULL(is_done);
  if (status == GPUCC_OK) {
    bool answer = !found->is_recorded;
    status = answer ? GPUCC_OK : functions_of(found)->poll(found->device, found->state, &answer);
    *is_done = answer;
  }
  return release(found, status);
}

static gpucc_status prepare_to_measure(const char *which, Event *event) {
  if (!event->is_timed || !event->is_recorded) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_event_elapsed: the %s event %s", which,
                event->is_timed ? "has not been recorded" : "was made with GPUCC_EVENT_UNTIMED");
  }
  return sync_event(event);
}

static gpucc_status measure(Event *start, Event *end, double *seconds) {
  if (start->device != end->device) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "gpucc_event_elapsed: one event is of " DEVICE_FORMAT
                ", and the other of " DEVICE_FORMAT,
                DEVICE_ARGUMENTS(start->device), DEVICE_ARGUMENTS(end->device));
  }
  Nanoseconds time = 0;
  gpucc_status status = prepare_to_measure("first", start);
  status = status == GPUCC_OK ? prepare_to_measure("second", end) : status;
  if (status == GPUCC_OK) {
    status = functions_of(start)->measure(start->device, start->state, end->state, &time);
  }
  *seconds = (double)time / SECOND;
  return status;
}

gpucc_status gpucc_event_elapsed(gpucc_event start, gpucc_event end, double *seconds) {
  DEFER_CANCELLATION();
  Event *first = NULL;
  Event *second = NULL;
  gpucc_status status = seconds ? acquire(start, &first) : FAIL_NULL(seconds);
  status = status == GPUCC_OK ? acquire(end, &second) : status;
  status = status == GPUCC_OK ? measure(first, second, seconds) : status;
  return release(first, release(second, status));
}

gpucc_status gpucc_event_native(gpucc_event event, void **native) {
  Event *found = NULL;
  gpucc_status status = native ? acquire(event, &found) : FAIL_NULL(native);
  if (status == GPUCC_OK) {
    const EventFunctions *functions = functions_of(found);
    *native = functions->native ? functions->native(found->device, found->state) : NULL;
  }
  return release(found, status);
}
