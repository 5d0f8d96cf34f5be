// An event refers to the mark of its latest record. Jobs that wait keep theirs when it moves on.
#include "runtime/cpu/events.h"

#include "runtime/cpu/queue.h"
#include "runtime/error.h"

#include <stdlib.h>

typedef struct {
  Mark *mark;
} CpuEvent;

static gpucc_status create(const Device *device, bool is_timed, void **event) {
  (void)device;
  (void)is_timed;
  *event = calloc(1, sizeof(CpuEvent));
  return *event ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void destroy(const Device *device, void *event) {
  (void)device;
  queues_lock();
  mark_release_locked(((CpuEvent *)event)->mark);
  queues_unlock();
  free(event);
}

static Mark *retain_locked(void *event) {
  Mark *mark = ((CpuEvent *)event)->mark;
  mark->references++;
  return mark;
}

static gpucc_status record(const Device *device, void *event, void *queue) {
  Job *job = calloc(1, sizeof *job);
  Mark *mark = job ? calloc(1, sizeof *mark) : NULL;
  if (!mark) {
    free(job);
    return FAIL_HOST_MEMORY();
  }
  CpuEvent *own = event;
  mark->references = 2;
  job->sets = mark;
  queues_lock();
  gpucc_status status = queue_submit_locked(device, queue, job);
  mark_release_locked(own->mark);
  own->mark = mark;
  queues_unlock();
  return status;
}

gpucc_status cpu_follow_event(const Device *device, void *queue, void *event) {
  Job *job = calloc(1, sizeof *job);
  if (!job) {
    return FAIL_HOST_MEMORY();
  }
  queues_lock();
  job->awaits = retain_locked(event);
  gpucc_status status = queue_submit_locked(device, queue, job);
  queues_unlock();
  return status;
}

static gpucc_status sync_event(const Device *device, void *event) {
  (void)device;
  queues_lock();
  Mark *mark = retain_locked(event);
  gpucc_status status = mark_sync_locked(mark);
  mark_release_locked(mark);
  queues_unlock();
  return status;
}

static Mark read_mark(const void *event) {
  queues_lock();
  Mark mark = *((const CpuEvent *)event)->mark;
  queues_unlock();
  return mark;
}

static gpucc_status poll_event(const Device *device, void *event, bool *is_done) {
  (void)device;
  *is_done = read_mark(event).is_passed;
  return GPUCC_OK;
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  (void)device;
  *time = read_mark(end).time - read_mark(start).time;
  return GPUCC_OK;
}

const EventFunctions CPU_EVENTS = {.create = create,
                                   .destroy = destroy,
                                   .record = record,
                                   .sync = sync_event,
                                   .poll = poll_event,
                                   .measure = measure};
