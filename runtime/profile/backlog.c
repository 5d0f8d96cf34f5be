// Keeps each device's timers until their work is done, and then hands the times to the totals and
// the trace. Later calls do that in passing, so there is no thread for it, and no launch waits for
// the device.
#include "runtime/profile/backlog.h"

#include "runtime/cancellation.h"
#include "runtime/profile/profile.h"
#include "runtime/profile/ranges.h"
#include "runtime/profile/results.h"
#include "runtime/profile/totals.h"
#include "runtime/profile/trace.h"
#include "runtime/profile/turn.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  UNPOLLED_ENTRIES = 16, // asking a driver costs about as much as a launch
  MAX_WAITS_BEFORE_COPY = 4,
};

typedef struct Entry {
  struct Entry *next;
  Timer timer;
  Work work;
  unsigned stream_number;
  Row *row, *range;
  Nanoseconds called, queued; // by the host's clock: before any wait, and just before the driver
  Flow flow;
  bool is_void; // its timer tells nothing about the work
} Entry;

typedef struct {
  Turn launch_turn, copy_turn;
  pthread_mutex_t lock; // guards what follows, and is never held while the device is waited for
  const Device *device;
  Entry *oldest, *newest;
  _Atomic uint64_t submitted, retired, launches;
  Nanoseconds offset; // from the device's own clock to the host's
  bool watches_for_exit;
  _Atomic uint64_t stuck; // the number, from 1, of the last entry that `drain` has given up on
} Backlog;

static Backlog backlogs[MAX_DEVICES];
static atomic_bool is_exiting;
static _Atomic Flow last_flow;

static _Thread_local struct {
  bool is_inside; // between `enter` and `leave`
  // From profile_begin_work to profile_end_work:
  Entry *entry;
  Entry without_memory;
  Ticket ticket;
} thread;

void backlog_reset(void) {
  for (Backlog *backlog = backlogs; backlog < backlogs + MAX_DEVICES; backlog++) {
    *backlog = (Backlog){.launch_turn = TURN_INITIALIZER,
                         .copy_turn = TURN_INITIALIZER,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .offset = INT64_MIN};
  }
}

static Backlog *enter(const Device *device) {
  thread.is_inside = true;
  return &backlogs[device->index];
}

static void leave(void) {
  thread.is_inside = false;
}

// ---- Reading timers ----

// No work begins before it is queued, or ends after the host has seen it done. The offset is the
// least that has fitted the first rule so far, which an idle device makes tight. The second rule,
// which a sync makes tight, pulls it back if the device's clock is the faster.
static Nanoseconds start_on_host_clock(Backlog *backlog, const Entry *entry) {
  const Timer *timer = &entry->timer;
  if (!timer->has_own_clock) {
    return timer->start;
  }
  Nanoseconds least = entry->queued - timer->queued;
  Nanoseconds most = host_time() - timer->end;
  backlog->offset = backlog->offset < most ? backlog->offset : most;
  backlog->offset = backlog->offset > least ? backlog->offset : least;
  return timer->start + backlog->offset;
}

static void record(Backlog *backlog, const Entry *entry) {
  Nanoseconds duration = entry->timer.end - entry->timer.start;
  if (entry->is_void || entry->timer.state != TIMER_STOPPED || duration < 0) {
    return;
  }
  Nanoseconds start = start_on_host_clock(backlog, entry);
  results_lock();
  totals_add(entry->row, duration, entry->work.variant ? 0 : entry->work.bytes);
  totals_add_to_ranges(entry->range, duration);
  trace_work(backlog->device, entry->stream_number, &entry->work, start, duration, entry->flow);
  results_unlock();
}

// Goes on to the first whose work is not done. The caller holds the lock.
static void retire(Backlog *backlog) {
  while (backlog->oldest) {
    Entry *entry = backlog->oldest;
    if (entry->timer.state == TIMER_RUNNING && backlog->device->driver->read_timer) {
      backlog->device->driver->read_timer(backlog->device, &entry->timer);
    }
    if (entry->timer.state == TIMER_RUNNING) {
      return;
    }
    record(backlog, entry);
    backlog->oldest = entry->next;
    backlog->retired++;
    free(entry);
  }
}

// Takes the times of the work that is done, and says whether any is left.
static bool collect(Backlog *backlog) {
  pthread_mutex_lock(&backlog->lock);
  retire(backlog);
  bool is_busy = backlog->oldest != NULL;
  pthread_mutex_unlock(&backlog->lock);
  return is_busy;
}

// ---- Waiting ----

// A wait for a busy device may be the program's last act. The write then overlaps the device's
// work.
static void save_before_wait(Backlog *backlog) {
  bool is_busy = collect(backlog);
  results_lock();
  trace_flush(is_busy ? FLUSH_ALWAYS : FLUSH_UNLESS_FREQUENT);
  results_unlock();
}

static void save_after_wait(void) {
  results_lock();
  trace_flush(FLUSH_UNLESS_FREQUENT);
  results_unlock();
}

Nanoseconds profile_begin_wait(const Device *device) {
  if (!device->is_profiled) {
    return 0;
  }
  Nanoseconds began = host_time();
  save_before_wait(enter(device));
  leave();
  return began;
}

void profile_end_wait(const Device *device, Nanoseconds began, const char *verb) {
  if (device->is_profiled) {
    collect(enter(device));
    profile_end_call(began, verb, NULL);
    save_after_wait();
    leave();
  }
}

// ---- Exit ----

static void drain(Backlog *backlog) {
  uint64_t submitted = backlog->submitted;
  uint64_t retired = backlog->retired;
  Nanoseconds last_progress = host_time();
  while (retired < submitted) {
    if (pthread_mutex_trylock(&backlog->lock) == 0) {
      retire(backlog);
      pthread_mutex_unlock(&backlog->lock);
    }
    if (backlog->retired > retired) {
      retired = backlog->retired;
      last_progress = host_time();
    } else if (backlog->stuck == retired + 1 ||
               host_time() - last_progress > (Nanoseconds)EXIT_PATIENCE_SECONDS * SECOND) {
      backlog->stuck = retired + 1;
      return;
    } else {
      usleep(EXIT_POLL_MICROSECONDS);
    }
  }
}

// A thread that is inside has been interrupted by a signal, perhaps inside the driver.
static void drain_all(void) {
  DEFER_CANCELLATION();
  if (!atomic_exchange(&is_exiting, true) && !thread.is_inside &&
      !results_are_locked_by_this_thread()) {
    for (int i = 0; i < MAX_DEVICES; i++) {
      drain(&backlogs[i]);
    }
  }
}

// Handlers run in reverse, and a driver registers its own as it starts. So one that is registered
// after a device's first work runs while all drivers so far are whole.
static void watch_for_exit(Backlog *backlog) {
  backlog->watches_for_exit = backlog->watches_for_exit || atexit(drain_all) == 0;
}

// ---- Queuing work ----

// Turns keep each track's entries in the order of their work, and other work from between a timer's
// two events.
static Turn *turn_for(const Device *device, const Work *work) {
  Backlog *backlog = &backlogs[device->index];
  bool shares_turn = !work->blocks || device->driver->times_between_events;
  return shares_turn ? &backlog->launch_turn : &backlog->copy_turn;
}

// A copy would wait for earlier kernels anyway. By doing so before its turn, it seldom keeps other
// threads waiting for longer than it copies.
static Ticket take_turn_when_idle(const Stream *stream, Turn *turn) {
  const Device *device = stream->device;
  Backlog *backlog = &backlogs[device->index];
  for (int waits = 1;; waits++) {
    uint64_t launches = backlog->launches;
    save_before_wait(backlog);
    device->driver->wait(device, stream->queue);
    Ticket ticket = turn_take(turn);
    if (backlog->launches == launches || waits == MAX_WAITS_BEFORE_COPY) {
      return ticket;
    }
    turn_give_back(turn, ticket);
  }
}

Timer *profile_begin_work(const Stream *stream, const Work *work) {
  const Device *device = stream->device;
  Nanoseconds called = host_time();
  enter(device);
  Entry *entry = malloc(sizeof *entry);
  Turn *turn = turn_for(device, work);
  thread.ticket = work->blocks ? take_turn_when_idle(stream, turn) : turn_take(turn);
  thread.entry = entry ? entry : &thread.without_memory;
  *thread.entry = (Entry){.work = *work,
                          .stream_number = stream->number,
                          .range = ranges_innermost(),
                          .called = called,
                          .queued = host_time(),
                          .flow = ++last_flow};
  return entry ? &entry->timer : NULL;
}

static void announce(const Device *device, Entry *entry) {
  Work *work = &entry->work;
  results_lock();
  entry->row = totals_row(totals_of_device(device->index), work->name, work->variant);
  totals_begin(entry->row);
  trace_call(work->variant ? "launch" : work->name, work->variant ? work->name : NULL,
             entry->called, entry->flow);
  work->name = entry->row ? entry->row->name : "(unknown)";
  results_unlock();
}

static void append(const Device *device, Entry *entry) {
  Backlog *backlog = &backlogs[device->index];
  pthread_mutex_lock(&backlog->lock);
  backlog->device = device;
  *(backlog->oldest ? &backlog->newest->next : &backlog->oldest) = entry;
  backlog->newest = entry;
  backlog->submitted++;
  backlog->launches += !entry->work.blocks;
  watch_for_exit(backlog);
  pthread_mutex_unlock(&backlog->lock);
}

void profile_end_work(const Stream *stream, gpucc_status status) {
  const Device *device = stream->device;
  Backlog *backlog = &backlogs[device->index];
  Entry *entry = thread.entry;
  Turn *turn = turn_for(device, &entry->work);
  bool has_waited = entry->work.blocks;
  if (status == GPUCC_OK) {
    announce(device, entry);
  }
  // A call that has failed may still have queued its work, so its timer is kept too.
  entry->is_void = status != GPUCC_OK ||
                   (device->driver->times_between_events && !turn_is_held(turn, thread.ticket));
  if (entry != &thread.without_memory) {
    append(device, entry);
  }
  turn_give_back(turn, thread.ticket);

  if (is_exiting) {
    drain(backlog); // after drain_all, nobody comes back for it
  } else if (has_waited || backlog->submitted - backlog->retired > UNPOLLED_ENTRIES) {
    collect(backlog);
  }
  if (has_waited) {
    save_after_wait();
  }
  leave();
}
