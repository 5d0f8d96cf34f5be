// A free queues nothing. It is over when all work is that its stream would have followed: the
// stream's own, and what the default stream's order adds to that.
//
// An idle stream has passed all of its frees. One that is never idle gets an event, which tells a
// later call that it has passed those so far. On the default stream an event would make all other
// streams wait for each other, so their own events stand in for it.
#include "runtime/pool/progress.h"

#include "runtime/cancellation.h"
#include "runtime/error.h"
#include "runtime/locks.h"

#include <unistd.h>

enum { MAX_TRIES = 100, TRY_MICROSECONDS = 50 };

// 0 if its shelf is empty.
static uint64_t frees_so_far(const Stream *stream) {
  pthread_mutex_lock(&tables_lock);
  uint64_t frees = shelf_is_empty(&stream->shelf) ? 0 : stream->shelf.frees;
  pthread_mutex_unlock(&tables_lock);
  return frees;
}

// The same, for whoever is going to wait for them.
static uint64_t seal(Stream *stream) {
  pthread_mutex_lock(&tables_lock);
  Shelf *shelf = &stream->shelf;
  uint64_t frees = shelf->sealed_frees = shelf_is_empty(shelf) ? 0 : shelf->frees;
  pthread_mutex_unlock(&tables_lock);
  return frees;
}

static void move(Stream *stream, uint64_t frees, Shelf *to) {
  pthread_mutex_lock(&tables_lock);
  blocks_move(stream->device, &stream->shelf, frees, to);
  pthread_mutex_unlock(&tables_lock);
}

static bool is_stand_in(const Stream *stream) {
  return may_follow_default(stream) && !stream->is_wrapped;
}

static void note_passed(Progress *progress, uint64_t frees) {
  pthread_mutex_lock(&tables_lock);
  progress->passed = frees > progress->passed ? frees : progress->passed;
  pthread_mutex_unlock(&tables_lock);
}

// ---- Without waiting ----

static bool is_idle(const Device *device, void *queue) {
  bool is_done = false;
  return device->driver->queues->poll(device, queue, &is_done) == GPUCC_OK && is_done;
}

// Returns whether the event is free for another record.
static bool read_event(Stream *stream) {
  Progress *progress = &stream->progress;
  const Device *device = stream->device;
  bool is_done = false;
  if (!progress->is_pending) {
    return true;
  }
  if (device->driver->events->poll(device, progress->event, &is_done) != GPUCC_OK || !is_done) {
    return false;
  }
  progress->is_pending = false;
  note_passed(progress, progress->pending.of_default);
  if (is_stand_in(stream)) {
    note_passed(&stream_default(device)->progress, progress->pending.of_default);
  }
  move(stream, progress->pending.own, NULL);
  return true;
}

static void record_event(Stream *stream, Frees frees) {
  Progress *progress = &stream->progress;
  const Device *device = stream->device;
  const EventFunctions *events = device->driver->events;
  progress->pending = frees;
  progress->is_pending =
      (progress->event || events->create(device, false, &progress->event) == GPUCC_OK) &&
      events->record(device, progress->event, stream->queue) == GPUCC_OK;
}

// Whether its event would tell something new about the default stream's frees.
static bool has_news(const Stream *stream, uint64_t default_frees) {
  return default_frees > stream->progress.passed ||
         (is_stand_in(stream) && default_frees > stream_default(stream->device)->progress.passed);
}

static void poll_other(Stream *stream, Frees frees) {
  bool is_free = read_event(stream);
  if (frees.own > 0 && is_idle(stream->device, stream->queue) &&
      (!may_follow_default(stream) || is_idle(stream->device, NULL))) {
    move(stream, frees.own, NULL);
  } else if (is_free && (frees.own > 0 || has_news(stream, frees.of_default))) {
    record_event(stream, frees);
  }
}

static void poll_all(Stream *usual) {
  const Device *device = usual->device;
  uint64_t default_frees = seal(usual);
  if (default_frees > 0 && is_idle(device, NULL)) {
    move(usual, default_frees, NULL);
    default_frees = 0;
  }
  uint64_t passed_by_others = UINT64_MAX;
  bool has_stand_in = false;
  uint32_t position = 0;
  for (Stream *stream = NULL; (stream = stream_acquire_next(device, &position));) {
    bool follows = may_follow_default(stream);
    poll_other(stream, (Frees){seal(stream), follows ? default_frees : 0});
    if (follows && stream->progress.passed < passed_by_others) {
      passed_by_others = stream->progress.passed;
    }
    has_stand_in |= is_stand_in(stream);
    stream_release(stream);
  }
  uint64_t passed = usual->progress.passed;
  move(usual, passed < passed_by_others ? passed : passed_by_others, NULL);
  if (read_event(usual) && default_frees > 0 && !has_stand_in) {
    record_event(usual, (Frees){.own = default_frees});
  }
}

// Threads tend to run short together, and then the first one's poll serves all. It may be held up
// by a full queue, though, or have been lost in a fork.
void progress_poll(const Device *device) {
  Stream *usual = stream_default(device);
  for (int tries = 0; atomic_exchange(&usual->progress.is_being_polled, true); tries++) {
    if (tries == MAX_TRIES) {
      return;
    }
    usleep(TRY_MICROSECONDS);
  }
  KEEP_MESSAGE();
  poll_all(usual);
  usual->progress.is_being_polled = false;
}

// ---- With waiting ----

bool progress_wait_for_turn(const Stream *stream) {
  const Device *device = stream->device;
  return device->driver->wait(device, stream->queue) &&
         (!may_follow_default(stream) || device->driver->wait(device, NULL));
}

void progress_wait(const Device *device) {
  uint32_t position = 0;
  for (Stream *stream = stream_default(device); stream;
       stream = stream_acquire_next(device, &position)) {
    uint64_t frees = seal(stream);
    if (frees > 0 && progress_wait_for_turn(stream)) {
      move(stream, frees, NULL);
    }
    stream_release(stream);
  }
}

gpucc_status progress_sync(Stream *stream) {
  uint64_t frees = seal(stream);
  gpucc_status status =
      frees > 0 || stream->progress.is_pending ? stream_take_turn(stream) : stream_sync(stream);
  if (status == GPUCC_OK) {
    move(stream, frees, NULL);
  }
  return status;
}

// The block may have been freed behind work that the stream follows only by the default stream's
// order. Whoever follows the allocation must follow that too.
gpucc_status progress_note_allocation(Stream *stream) {
  if (may_follow_default(stream)) {
    atomic_store_explicit(&stream->ends_in_allocation, true, memory_order_relaxed);
  }
  if (!stream->has_others_before && !stream->has_unseen_others) {
    return GPUCC_OK;
  }
  DEFER_CANCELLATION();
  const Device *device = stream->device;
  const EventFunctions *events = device->driver->events;
  void *event = NULL;
  stream->has_others_before = false;
  gpucc_status status = events->create(device, false, &event);
  if (status == GPUCC_OK) {
    status = events->record(device, event, NULL);
    events->destroy(device, event);
  }
  if (status != GPUCC_OK) {
    stream->has_others_before = true;
  }
  return status;
}

// ---- A stream's life ----

void progress_begin(Stream *stream) {
  stream->progress.passed = stream->is_wrapped ? 0 : frees_so_far(stream_default(stream->device));
}

// Its event may be the only news of the default stream, if all streams are short-lived.
void progress_end(Stream *stream) {
  KEEP_MESSAGE();
  const Device *device = stream->device;
  read_event(stream);
  move(stream, UINT64_MAX, may_follow_default(stream) ? &stream_default(device)->shelf : NULL);
  if (stream->progress.event) {
    device->driver->events->destroy(device, stream->progress.event);
  }
  stream->progress.event = NULL;
  stream->progress.is_pending = false;
}
