// The streams and events that the stand-ins for CUDA and HIP have in common. The two drivers also
// agree on these results. A device does the work of all its streams in turn.
#ifndef TESTS_RUNTIME_INPUTS_EVENTS_H
#define TESTS_RUNTIME_INPUTS_EVENTS_H

#include "tests/runtime/inputs/injection.h"
#include "tests/runtime/inputs/timeline.h"

#include <stdio.h>

enum { EVENT_DONE = 0, EVENT_INVALID = 400, EVENT_NOT_READY = 600, STREAMS = 4 };

typedef struct {
  int device;
  int64_t time; // 0 until it is recorded
} Event;

typedef struct {
  int device, number;
} Stream;

static Timeline streams[STREAMS] = {{.origin = FAR_ORIGIN}, {.origin = FAR_ORIGIN / 2}};

// Work starts at the event before it, and the event after it follows at once. So the time between
// the two is exact, however slow the host is.
static _Thread_local bool follows_work;

static inline unsigned stream_create(void *result, int device, unsigned flags, int priority) {
  static _Atomic int last_number;
  Stream *stream = malloc(sizeof *stream);
  if (!stream) {
    abort();
  }
  *stream = (Stream){device, ++last_number};
  printf("stream %d on %d with flags %u and priority %d\n", stream->number, device, flags,
         priority);
  *(Stream **)result = stream;
  count_object("stream", 1);
  return EVENT_DONE;
}

static inline void stream_destroy(void *stream) {
  printf("destroy stream %d\n", ((const Stream *)stream)->number);
  free(stream);
  count_object("stream", -1);
}

// It ends the program unless the stream is the current device's.
static inline void stream_use(const void *handle, int device) {
  const Stream *stream = handle;
  if (stream && stream->device != device) {
    abort();
  }
  if (stream) {
    printf("in stream %d: ", stream->number);
  }
}

static inline unsigned stream_poll(int device) {
  return timeline_now(&streams[device]) >= streams[device].busy_until ? EVENT_DONE
                                                                      : EVENT_NOT_READY;
}

static inline unsigned stream_follow(const void *stream, int device, const void *event) {
  stream_use(stream, device);
  printf("%d waits for an event of %d\n", device, ((const Event *)event)->device);
  return EVENT_DONE;
}

static inline void stream_copy(int device, size_t bytes) {
  timeline_copy(&streams[device], bytes);
  follows_work = true;
}

static inline void stream_launch(int device, unsigned x, unsigned y, unsigned z) {
  timeline_launch(&streams[device], (uint64_t)x * y * z);
  follows_work = true;
}

static inline void stream_wait(int device) {
  timeline_wait(&streams[device], streams[device].busy_until);
  follows_work = false;
}

static inline unsigned event_create(void *result, int device) {
  Event *event = calloc(1, sizeof *event);
  if (!event) {
    abort();
  }
  event->device = device;
  *(Event **)result = event;
  count_object("event", 1);
  return EVENT_DONE;
}

static inline void event_destroy(void *event) {
  free(event);
  count_object("event", -1);
}

static inline unsigned event_record(void *handle, int device) {
  Event *event = handle;
  if (event->device != device) {
    return EVENT_INVALID;
  }
  event->time = follows_work ? streams[device].busy_until : timeline_next(&streams[device]);
  follows_work = false;
  return EVENT_DONE;
}

static inline unsigned event_poll(const void *handle) {
  const Event *event = handle;
  return timeline_now(&streams[event->device]) >= event->time ? EVENT_DONE : EVENT_NOT_READY;
}

static inline void event_wait(const void *handle) {
  const Event *event = handle;
  timeline_wait(&streams[event->device], event->time);
}

static inline unsigned event_measure(float *milliseconds, const void *first, const void *second) {
  const Event *from = first;
  const Event *to = second;
  if (from->time == 0 || to->time == 0 || from->device != to->device) {
    return EVENT_INVALID;
  }
  *milliseconds = (float)((double)(to->time - from->time) / 1e6);
  return event_poll(from) | event_poll(to);
}

#endif
