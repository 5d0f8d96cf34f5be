// A job may run when it is first in its queue, and no queue that is ordered with that has an older
// one. So the jobs of different streams run side by side, as far as there are workers.
//
// After a fault a queue drops its jobs, which may depend on the results, until it has reported the
// fault. So does each queue with a job that follows the fault, and is older than its first report.
#include "runtime/cpu/queue.h"

#include "runtime/error.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_QUEUED_JOBS = 1024 };

struct Queue {
  const Device *device;
  unsigned flags;
  Job *head, *tail;
  size_t length;
  Fault *fault;
  bool is_active; // it has jobs or a fault, and so is in the list
  Queue *next_active;
};

typedef struct {
  Queue queue; // the default one
  pthread_cond_t has_work;
} DeviceState;

// Whoever waits says for what, so that a job that ends wakes only those whom it concerns.
typedef struct Waiter {
  struct Waiter *next;
  const Device *device;
  const Queue *queue; // null for all
  uint64_t number;    // of the last job to wait for
  const Mark *mark;   // or else this
  pthread_cond_t is_over;
} Waiter;

// One lock serves all devices, whose queues can wait for each other.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static DeviceState states[MAX_DEVICES];
static Queue *active;
static Waiter *waiters;
static uint64_t last_number;

#define FOR_EACH_ACTIVE(queue) for (Queue *queue = active; queue; (queue) = (queue)->next_active)

void queues_lock(void) {
  pthread_mutex_lock(&lock);
}

void queues_unlock(void) {
  pthread_mutex_unlock(&lock);
}

static DeviceState *state_of(const Device *device) {
  DeviceState *state = &states[device->index];
  if (!state->queue.device) {
    state->queue.device = device;
    pthread_cond_init(&state->has_work, NULL);
  }
  return state;
}

// Null for ALL_QUEUES.
static Queue *queue_for(const Device *device, void *queue) {
  if (!queue) {
    return &state_of(device)->queue;
  }
  return queue == ALL_QUEUES ? NULL : queue;
}

// ---- The order ----

static bool is_default(const Queue *queue) {
  return queue == &states[queue->device->index].queue;
}

static bool is_ordinary(const Queue *queue) {
  return !is_default(queue) && !(queue->flags & GPUCC_STREAM_INDEPENDENT);
}

// The next of the other queues that one is ordered with, from a `previous` of null on. Of a default
// queue's, it gives only the active ones.
static Queue *next_ordered(const Queue *queue, const Queue *previous) {
  if (!is_default(queue)) {
    return !previous && is_ordinary(queue) ? &state_of(queue->device)->queue : NULL;
  }
  Queue *other = previous ? previous->next_active : active;
  while (other && (other->device != queue->device || !is_ordinary(other))) {
    other = other->next_active;
  }
  return other;
}

#define FOR_EACH_ORDERED(other, queue)                                                             \
  for (const Queue *other = NULL; ((other) = next_ordered(queue, other));)

static bool has_job_up_to(const Queue *queue, uint64_t number) {
  return queue->head && queue->head->number <= number;
}

static bool follows_job_up_to(const Queue *queue, uint64_t number) {
  FOR_EACH_ORDERED (other, queue) {
    if (has_job_up_to(other, number)) {
      return true;
    }
  }
  return false;
}

static bool is_over(const Waiter *waiter) {
  if (waiter->mark) {
    return waiter->mark->is_passed;
  }
  if (waiter->queue) {
    return !has_job_up_to(waiter->queue, waiter->number) &&
           !(is_default(waiter->queue) && follows_job_up_to(waiter->queue, waiter->number));
  }
  FOR_EACH_ACTIVE (queue) {
    if (queue->device == waiter->device && has_job_up_to(queue, waiter->number)) {
      return false;
    }
  }
  return true;
}

static bool may_start(const Queue *queue) {
  const Job *job = queue->head;
  return (!job->awaits || job->awaits->is_passed) && !follows_job_up_to(queue, job->number);
}

// The fault that would drop a queue's job of this number, apart from its mark's.
static Fault *fault_before(const Queue *queue, uint64_t number) {
  if (queue->fault) {
    return queue->fault;
  }
  FOR_EACH_ORDERED (other, queue) {
    if (fault_concerns(other->fault, number)) {
      return other->fault;
    }
  }
  return NULL;
}

static void inherit_fault(Queue *queue) {
  const Job *job = queue->head;
  Fault *fault = fault_before(queue, job->number);
  if (!fault && job->awaits && fault_concerns(job->awaits->fault, job->number)) {
    fault = job->awaits->fault;
  }
  if (!queue->fault) {
    queue->fault = fault_retain(fault);
  }
}

// ---- Progress ----

void mark_release_locked(Mark *mark) {
  if (mark && --mark->references == 0) {
    fault_release(mark->fault);
    free(mark);
  }
}

static void retire_head(Queue *queue) {
  Job *job = queue->head;
  queue->head = job->next;
  queue->length--;
  if (!queue->fault) {
    timer_stop_on_host(job->timer);
  } else if (job->timer) {
    job->timer->state = TIMER_EMPTY;
  }
  if (job->sets) {
    *job->sets = (Mark){job->sets->references, true, fault_retain(queue->fault), host_time()};
  }
  mark_release_locked(job->sets);
  mark_release_locked(job->awaits);
  free(job);
}

// A worker that has just become free needs no help with one job for one.
static void open_head(Queue *queue, const Device **free_worker) {
  Job *job = queue->head;
  job->is_open = true;
  if (job->is_divisible) {
    pthread_cond_broadcast(&state_of(queue->device)->has_work);
  } else if (*free_worker == queue->device) {
    *free_worker = NULL;
  } else {
    pthread_cond_signal(&state_of(queue->device)->has_work);
  }
}

// Returns whether it has retired a job, for which others may have been waiting.
static bool advance_queue(Queue *queue, const Device **free_worker) {
  bool has_retired = false;
  while (queue->head && !queue->head->is_open && may_start(queue)) {
    inherit_fault(queue);
    if (queue->head->run && !queue->fault) {
      open_head(queue, free_worker);
    } else {
      retire_head(queue);
      has_retired = true;
    }
  }
  return has_retired;
}

static void drop_idle_queues(void) {
  for (Queue **link = &active; *link;) {
    Queue *queue = *link;
    queue->is_active = queue->head || queue->fault;
    if (queue->is_active) {
      link = &queue->next_active;
    } else {
      *link = queue->next_active;
    }
  }
}

static void advance(const Device *free_worker) {
  for (bool has_retired = true; has_retired;) {
    has_retired = false;
    FOR_EACH_ACTIVE (queue) {
      has_retired |= advance_queue(queue, &free_worker);
    }
  }
  drop_idle_queues();
  for (Waiter *waiter = waiters; waiter; waiter = waiter->next) {
    if (is_over(waiter)) {
      pthread_cond_signal(&waiter->is_over);
    }
  }
}

// ---- Waiting ----

static void wait_for(Waiter waiter) {
  if (is_over(&waiter)) {
    return;
  }
  pthread_cond_init(&waiter.is_over, NULL);
  waiter.next = waiters;
  waiters = &waiter;
  while (!is_over(&waiter)) {
    pthread_cond_wait(&waiter.is_over, &lock);
  }
  Waiter **link = &waiters;
  while (*link != &waiter) {
    link = &(*link)->next;
  }
  *link = waiter.next;
  pthread_cond_destroy(&waiter.is_over);
}

static void wait_for_queue(const Device *device, const Queue *queue) {
  wait_for((Waiter){.device = device, .queue = queue, .number = last_number});
}

static void clear_fault(Queue *queue) {
  fault_release(queue->fault);
  queue->fault = NULL;
}

// Faults that come later, in other threads' jobs, are left.
static gpucc_status take_any_fault(const Device *device) {
  gpucc_status status = GPUCC_OK;
  FOR_EACH_ACTIVE (queue) {
    if (queue->device == device && queue->fault) {
      status = fault_report(queue->fault, last_number);
    }
  }
  if (status == GPUCC_OK) {
    return GPUCC_OK;
  }
  wait_for_queue(device, NULL);
  FOR_EACH_ACTIVE (queue) {
    if (queue->device == device && !fault_concerns(queue->fault, last_number + 1)) {
      clear_fault(queue);
    }
  }
  drop_idle_queues();
  return status;
}

// Another queue's fault stays, for it to report too. The jobs that are to learn of the fault from
// this one must do so before it is gone.
static gpucc_status take_fault(Queue *queue) {
  Fault *fault = fault_retain(fault_before(queue, last_number + 1));
  if (!fault) {
    return GPUCC_OK;
  }
  gpucc_status status = fault_report(fault, last_number);
  wait_for_queue(queue->device, is_ordinary(queue) ? &state_of(queue->device)->queue : queue);
  if (queue->fault == fault) {
    clear_fault(queue);
    drop_idle_queues();
  }
  fault_release(fault);
  return status;
}

gpucc_status queue_sync(const Device *device, void *queue) {
  queues_lock();
  Queue *waited = queue_for(device, queue);
  wait_for_queue(device, waited);
  gpucc_status status = waited ? take_fault(waited) : take_any_fault(device);
  queues_unlock();
  return status;
}

bool queue_wait(const Device *device, void *queue) {
  queues_lock();
  wait_for_queue(device, queue_for(device, queue));
  queues_unlock();
  return true;
}

gpucc_status queue_poll(const Device *device, void *queue, bool *is_done) {
  queues_lock();
  *is_done = is_over(
      &(Waiter){.device = device, .queue = queue_for(device, queue), .number = last_number});
  queues_unlock();
  return GPUCC_OK;
}

gpucc_status mark_sync_locked(const Mark *mark) {
  wait_for((Waiter){.mark = mark});
  return mark->fault ? fault_report(mark->fault, last_number) : GPUCC_OK;
}

// ---- Submitting ----

static void wait_for_room(const Queue *queue) {
  if (queue->length >= MAX_QUEUED_JOBS) {
    const Job *middle = queue->head;
    for (int i = 0; i < MAX_QUEUED_JOBS / 2; i++) {
      middle = middle->next;
    }
    wait_for((Waiter){.device = queue->device, .queue = queue, .number = middle->number});
  }
}

// A mark passes a fault on, and leaves it for others to report.
gpucc_status queue_submit_locked(const Device *device, void *queue, Job *job) {
  Queue *own = queue_for(device, queue);
  wait_for_room(own);
  gpucc_status status = job->run ? take_fault(own) : GPUCC_OK;
  if (status != GPUCC_OK) {
    free(job);
    return status;
  }
  if (job->timer) {
    job->timer->state = TIMER_RUNNING;
  }
  job->number = ++last_number;
  *(own->head ? &own->tail->next : &own->head) = job;
  own->tail = job;
  own->length++;
  // Nothing can be waiting for the new job yet.
  const Device *no_worker = NULL;
  advance_queue(own, &no_worker);
  if (!own->is_active && (own->head || own->fault)) {
    own->is_active = true;
    own->next_active = active;
    active = own;
  }
  return GPUCC_OK;
}

gpucc_status queue_submit(const Device *device, void *queue, Job *job) {
  queues_lock();
  gpucc_status status = queue_submit_locked(device, queue, job);
  queues_unlock();
  return status;
}

// ---- Serving ----

// A job that has no worker yet comes first, because another may be waiting for it.
static bool comes_before(const Queue *left, const Queue *right) {
  if ((left->head->workers_inside == 0) != (right->head->workers_inside == 0)) {
    return left->head->workers_inside == 0;
  }
  if ((left->flags ^ right->flags) & GPUCC_STREAM_URGENT) {
    return left->flags & GPUCC_STREAM_URGENT;
  }
  return left->head->number < right->head->number;
}

static Queue *find_work(const Device *device) {
  Queue *best = NULL;
  FOR_EACH_ACTIVE (queue) {
    if (queue->device == device && queue->head && queue->head->is_open &&
        !queue->head->is_exhausted && (!best || comes_before(queue, best))) {
      best = queue;
    }
  }
  return best;
}

static void work_on(Queue *queue, Worker *worker) {
  Job *job = queue->head;
  job->is_exhausted = !job->is_divisible;
  if (job->workers_inside++ == 0) {
    timer_start_on_host(job->timer);
  }
  queues_unlock();
  gpucc_status status = job->run(job, worker);
  queues_lock();
  job->is_exhausted = true;
  if (status != GPUCC_OK && !queue->fault) {
    queue->fault = fault_create(status);
  }
  if (--job->workers_inside == 0) {
    retire_head(queue);
    advance(queue->device);
  }
}

void queue_serve(const Device *device, Worker *worker) {
  queues_lock();
  for (;;) {
    Queue *queue = find_work(device);
    if (queue) {
      work_on(queue, worker);
    } else {
      pthread_cond_wait(&state_of(device)->has_work, &lock);
    }
  }
}

// ---- Making and destroying ----

gpucc_status queue_create(const Device *device, unsigned flags, void **queue) {
  Queue *created = calloc(1, sizeof *created);
  if (!created) {
    return FAIL_HOST_MEMORY();
  }
  created->device = device;
  created->flags = flags;
  *queue = created;
  return GPUCC_OK;
}

void queue_destroy(const Device *device, void *queue, bool is_wrapped) {
  (void)device;
  (void)is_wrapped;
  queues_lock();
  clear_fault(queue);
  drop_idle_queues();
  queues_unlock();
  free(queue);
}

// A child of fork starts with empty queues.
static void empty_queues_in_child(void) {
  FOR_EACH_ACTIVE (queue) {
    clear_fault(queue);
    while (queue->head) {
      queue->head->timer = NULL;
      retire_head(queue);
    }
  }
  drop_idle_queues();
  waiters = NULL;
  for (DeviceState *state = states; state < states + MAX_DEVICES; state++) {
    if (state->queue.device) {
      pthread_cond_init(&state->has_work, NULL);
    }
  }
  queues_unlock();
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(queues_lock, queues_unlock, empty_queues_in_child);
}
