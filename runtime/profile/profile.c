// Starts profiling, starts it afresh in a child of fork, and reports at exit.
#include "runtime/profile/profile.h"

#include "runtime/cancellation.h"
#include "runtime/library.h"
#include "runtime/output.h"
#include "runtime/profile/backlog.h"
#include "runtime/profile/ranges.h"
#include "runtime/profile/results.h"
#include "runtime/profile/table.h"
#include "runtime/profile/totals.h"
#include "runtime/profile/trace.h"
#include "runtime/settings.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;
static bool wants_table;
static atomic_bool is_on;

void results_lock(void) {
  holds_lock = true;
  pthread_mutex_lock(&lock);
}

void results_unlock(void) {
  pthread_mutex_unlock(&lock);
  holds_lock = false;
}

bool results_are_locked_by_this_thread(void) {
  return holds_lock;
}

// What the parent has done is the parent's to report.
static void restart_in_child(void) {
  DEFER_CANCELLATION();
  backlog_reset();
  ranges_leave_to_parent();
  totals_reset();
  trace_restart_in_child();
  results_unlock();
}

static void start(void) {
  const char *path = trusted_setting("GPUCC_TRACE");
  bool wants_trace = means_on(path);
  wants_table = means_on(trusted_setting("GPUCC_PROFILE"));
  if (!wants_table && !wants_trace) {
    return;
  }
  if (pthread_atfork(results_lock, results_unlock, restart_in_child) != 0) {
    output_message("gpucc: cannot profile: out of host memory\n");
    return;
  }
  library_pin_runtime();
  backlog_reset();
  if (wants_trace) {
    trace_start(means_only_on(path) ? "gpucc-%p.json" : path);
  }
  is_on = true;
}

bool profile_is_on(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  return is_on;
}

void profile_end_call(Nanoseconds began, const char *verb, const char *subject) {
  if (began != 0) {
    results_lock();
    trace_call(verb, subject, began, NO_FLOW);
    results_unlock();
  }
}

// A destructor runs after the program's handlers for exit, which may still copy and launch. The
// drivers may be gone by then, so backlog.c has a handler of its own for what needs them.
__attribute__((destructor)) static void report(void) {
  DEFER_CANCELLATION();
  if (!is_on || holds_lock) {
    return;
  }
  ranges_close_all();
  results_lock();
  trace_finish();
  if (wants_table) {
    table_print();
  }
  results_unlock();
}
