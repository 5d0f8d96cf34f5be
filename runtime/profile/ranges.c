// Named ranges, which go to the totals, to the trace and to NVTX.
#include "runtime/profile/ranges.h"

#include "runtime/cancellation.h"
#include "runtime/error.h"
#include "runtime/profile/nvtx.h"
#include "runtime/profile/results.h"
#include "runtime/profile/trace.h"

#include <pthread.h>

// Deeper ranges are left out of the table.
enum { MAX_FRAMES = 32 };

typedef struct {
  Row *row;
  Nanoseconds start;
} Frame;

static _Thread_local struct {
  size_t depth;
  size_t inherited;   // the outermost of those, which the parent of a fork has opened
  size_t frame_count; // of the rest, the outermost have frames, as far as they have rows
  Frame frames[MAX_FRAMES];
} stack;

static NvtxTool tool;
static bool is_profiled;
static atomic_bool nobody_listens; // false until that is known

static void find_listeners(void) {
  tool = nvtx_attach();
  is_profiled = profile_is_on();
  nobody_listens = !is_profiled && !tool.push && !tool.pop;
}

static bool has_listeners(void) {
  return !atomic_load_explicit(&nobody_listens, memory_order_relaxed);
}

Row *ranges_innermost(void) {
  return stack.frame_count > 0 ? stack.frames[stack.frame_count - 1].row : NULL;
}

static size_t own_depth(void) {
  return stack.depth - stack.inherited;
}

// The depth already counts it.
static void begin(const char *name) {
  results_lock();
  Nanoseconds now = host_time();
  if (stack.frame_count == own_depth() - 1 && stack.frame_count < MAX_FRAMES) {
    Row *row = totals_row(own_depth() > 1 ? ranges_innermost() : totals_of_ranges(), name, NULL);
    totals_begin(row);
    stack.frames[stack.frame_count] = (Frame){row, now};
    stack.frame_count += row != NULL;
  }
  trace_range_begins(name, now);
  results_unlock();
}

// The depth no longer counts it.
static void end(void) {
  if (stack.depth < stack.inherited) {
    stack.inherited--;
    return;
  }
  Nanoseconds now = host_time();
  results_lock();
  if (stack.frame_count > own_depth()) {
    const Frame *frame = &stack.frames[--stack.frame_count];
    totals_add(frame->row, now - frame->start, 0);
  }
  trace_range_ends(now);
  results_unlock();
}

void ranges_leave_to_parent(void) {
  stack.inherited = stack.depth;
  stack.frame_count = 0;
}

void ranges_close_all(void) {
  while (stack.depth > 0) {
    stack.depth--;
    end();
  }
}

__attribute__((noinline)) static void tell_of_push(const char *name) {
  DEFER_CANCELLATION();
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_listeners);
  if (is_profiled) {
    begin(name);
  }
  if (tool.push) {
    tool.push(name);
  }
}

__attribute__((noinline)) static void tell_of_pop(void) {
  DEFER_CANCELLATION();
  if (tool.pop) {
    tool.pop();
  }
  if (is_profiled) {
    end();
  }
}

gpucc_status gpucc_range_push(const char *name) {
  if (!name) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_range_push: the name is null");
  }
  stack.depth++;
  if (has_listeners()) {
    tell_of_push(name);
  }
  return GPUCC_OK;
}

gpucc_status gpucc_range_pop(void) {
  if (stack.depth == 0) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_range_pop: this thread has no open range");
  }
  stack.depth--;
  if (has_listeners()) {
    tell_of_pop();
  }
  return GPUCC_OK;
}
