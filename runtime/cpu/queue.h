// The CPU devices' queues, and the order in which their jobs may run.
#ifndef RUNTIME_CPU_QUEUE_H
#define RUNTIME_CPU_QUEUE_H

#include "runtime/cpu/fault.h"
#include "runtime/driver.h"

typedef struct Worker Worker;
typedef struct Queue Queue;

// A point in a queue. The queues' lock guards it.
typedef struct {
  unsigned references;
  bool is_passed;
  Fault *fault; // which has dropped the work before it
  Nanoseconds time;
} Mark;

// The first member of a block from the heap, which its queue frees. Whoever makes it sets the
// members up to `awaits`, and leaves the rest zero.
typedef struct Job {
  // A failure sets the worker's message, and is a fault of the queue. It is null if the job only
  // sets or awaits a mark.
  gpucc_status (*run)(struct Job *job, Worker *worker);
  bool is_divisible; // any number of workers may be in `run`, and the first to leave found no more
  Timer *timer;
  Mark *sets, *awaits;

  struct Job *next;
  uint64_t number; // in the order of submission, over all queues
  unsigned workers_inside;
  bool is_open; // it may run, and workers have been woken for it
  bool is_exhausted;
} Job;

// Takes the job over, also after a failure. It reports a fault that the job would follow.
gpucc_status queue_submit(const Device *device, void *queue, Job *job);

// Does the device's jobs for ever.
_Noreturn void queue_serve(const Device *device, Worker *worker);

// As a Driver's.
gpucc_status queue_sync(const Device *device, void *queue);
bool queue_wait(const Device *device, void *queue);
gpucc_status queue_create(const Device *device, unsigned flags, void **queue);
void queue_destroy(const Device *device, void *queue, bool is_wrapped);
gpucc_status queue_poll(const Device *device, void *queue, bool *is_done);

// ---- For events.c, which holds the lock for all but the first ----

void queues_lock(void);
void queues_unlock(void);
gpucc_status queue_submit_locked(const Device *device, void *queue, Job *job);

// Waits, and reports a fault before the mark. Its queue will report it too.
gpucc_status mark_sync_locked(const Mark *mark);

// The mark may be null.
void mark_release_locked(Mark *mark);

#endif
