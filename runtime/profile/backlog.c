// Keeps each device's timers until their work is done, and then hands the times to the totals and
// the trace. Later calls do that in passing, so there is no thread for it, and no launch waits for
// the device unless it is thousands ahead.
#include "runtime/profile/backlog.h"

#include "runtime/profile/profile.h"
#include "runtime/profile/ranges.h"
#include "runtime/profile/results.h"
#include "runtime/profile/totals.h"
#include "runtime/profile/trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  MAX_ENTRIES = 4096,
  UNPOLLED_ENTRIES = 16, // asking a driver costs about as much as a launch
  EXIT_PATIENCE_SECONDS = 5,
  EXIT_POLL_MICROSECONDS = 500,
};

typedef struct {
  Timer timer;
  Work work;
  Row *row, *range;
  Nanoseconds called, queued; // by the host's clock: before any wait, and just before the driver
  Flow flow;
  bool has_failed;
} Entry;

typedef struct {
  pthread_mutex_t lock; // guards all but what is atomic
  const Device *device;
  Entry *entries; // number N is at N % MAX_ENTRIES
  _Atomic uint64_t submitted, retired;
  Entry *current;       // between profile_begin_work and profile_end_work
  Entry without_memory; // takes its place if there are no `entries`
  Nanoseconds offset;   // from the device's own clock to the host's
  bool watches_for_exit;
} Backlog;

static Backlog backlogs[MAX_DEVICES];
static _Thread_local bool holds_lock;
static atomic_bool is_exiting;
static _Atomic Flow last_flow;

void backlog_reset(void) {
  for (Backlog *backlog = backlogs; backlog < backlogs + MAX_DEVICES; backlog++) {
    *backlog = (Backlog){
        .lock = PTHREAD_MUTEX_INITIALIZER, .entries = backlog->entries, .offset = INT64_MIN};
  }
}

static Backlog *enter(const Device *device) {
  Backlog *backlog = &backlogs[device->index];
  holds_lock = true;
  pthread_mutex_lock(&backlog->lock);
  backlog->device = device;
  return backlog;
}

static void leave(Backlog *backlog) {
  pthread_mutex_unlock(&backlog->lock);
  holds_lock = false;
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
  if (entry->has_failed || entry->timer.state != TIMER_STOPPED || duration < 0) {
    return;
  }
  Nanoseconds start = start_on_host_clock(backlog, entry);
  results_lock();
  totals_add(entry->row, duration, entry->work.variant ? 0 : entry->work.bytes);
  totals_add_to_ranges(entry->range, duration);
  trace_work(backlog->device, &entry->work, start, duration, entry->flow);
  results_unlock();
}

// Goes on to the first whose work is not done, and waits for it while more than `room` are left.
static void retire(Backlog *backlog, uint64_t room) {
  const Device *device = backlog->device;
  while (backlog->retired < backlog->submitted) {
    Entry *oldest = &backlog->entries[backlog->retired % MAX_ENTRIES];
    if (oldest->timer.state == TIMER_RUNNING) {
      bool waits = backlog->submitted - backlog->retired > room;
      device->driver->read_timer(device, &oldest->timer, waits);
    }
    if (oldest->timer.state == TIMER_RUNNING) {
      return;
    }
    record(backlog, oldest);
    backlog->retired++;
  }
}

void profile_collect(const Device *device) {
  Backlog *backlog = enter(device);
  retire(backlog, MAX_ENTRIES);
  leave(backlog);
}

// ---- Exit ----

// A kernel that never ends must not keep the program from ending, so this only polls.
static void drain(Backlog *backlog) {
  uint64_t submitted = backlog->submitted;
  uint64_t retired = backlog->retired;
  Nanoseconds last_progress = host_time();
  while (retired < submitted &&
         host_time() - last_progress < (Nanoseconds)EXIT_PATIENCE_SECONDS * SECOND) {
    if (pthread_mutex_trylock(&backlog->lock) == 0) {
      retire(backlog, MAX_ENTRIES);
      pthread_mutex_unlock(&backlog->lock);
    }
    if (backlog->retired > retired) {
      retired = backlog->retired;
      last_progress = host_time();
    } else {
      usleep(EXIT_POLL_MICROSECONDS);
    }
  }
}

// A thread that holds a lock here has been interrupted by a signal, perhaps inside the driver.
static void drain_all(void) {
  if (!atomic_exchange(&is_exiting, true) && !holds_lock && !results_are_locked_by_this_thread()) {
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

static Entry *next_entry(Backlog *backlog) {
  backlog->entries = backlog->entries ? backlog->entries : calloc(MAX_ENTRIES, sizeof(Entry));
  if (!backlog->entries) {
    return &backlog->without_memory;
  }
  if (backlog->submitted - backlog->retired == MAX_ENTRIES) {
    retire(backlog, MAX_ENTRIES - 1);
  }
  return &backlog->entries[backlog->submitted % MAX_ENTRIES];
}

Timer *profile_begin_work(const Device *device, const Work *work) {
  Nanoseconds called = host_time();
  // A copy would wait anyway. Before the lock, it lets other threads launch meanwhile.
  if (!work->variant) {
    device->driver->wait(device);
  }
  Backlog *backlog = enter(device);
  Entry *entry = backlog->current = next_entry(backlog);
  *entry = (Entry){.work = *work,
                   .range = ranges_innermost(),
                   .called = called,
                   .queued = host_time(),
                   .flow = ++last_flow};
  return backlog->entries ? &entry->timer : NULL;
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

void profile_end_work(const Device *device, gpucc_status status) {
  Backlog *backlog = &backlogs[device->index];
  Entry *entry = backlog->current;
  if (status == GPUCC_OK) {
    announce(device, entry);
  }
  // A call that has failed may still have queued its work.
  entry->has_failed = status != GPUCC_OK;
  backlog->submitted += backlog->entries != NULL;
  watch_for_exit(backlog);
  // After drain_all, nobody comes back for it.
  if (is_exiting || !entry->work.variant ||
      backlog->submitted - backlog->retired > UNPOLLED_ENTRIES) {
    retire(backlog, is_exiting ? 0 : MAX_ENTRIES);
  }
  leave(backlog);
}
