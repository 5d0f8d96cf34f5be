// One thread of a kernel, from its arguments to its end.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/fibre.h"
#include "tests/metal/executor/run.h"

#include <inttypes.h>
#include <stdarg.h>

static uint64_t coordinate(const Thread *thread, unsigned axis) {
  const uint64_t *sizes = run.dispatch->threads;
  unsigned index = thread->index;
  for (unsigned i = 0; i < axis; i++) {
    index /= (unsigned)sizes[i];
  }
  return index % (unsigned)sizes[axis];
}

static uint64_t argument_part(const Thread *thread, unsigned parameter, unsigned axis) {
  const ExecutorDispatch *dispatch = run.dispatch;
  switch (run.pipeline->description->parameters[parameter].kind) {
  case THREAD_POSITION_IN_THREADGROUP:
    return coordinate(thread, axis);
  case THREADGROUP_POSITION_IN_GRID:
    return thread->group->position[axis];
  case THREADS_PER_THREADGROUP:
    return dispatch->threads[axis];
  case THREADGROUPS_PER_GRID:
    return dispatch->groups[axis];
  case THREAD_POSITION_IN_GRID:
    return thread->group->position[axis] * dispatch->threads[axis] + coordinate(thread, axis);
  case THREADS_PER_GRID:
    return dispatch->groups[axis] * dispatch->threads[axis];
  case THREAD_INDEX_IN_THREADGROUP:
    return thread->index;
  case THREAD_INDEX_IN_SIMDGROUP:
    return thread->index % EXECUTOR_SIMD_WIDTH;
  case SIMDGROUP_INDEX_IN_THREADGROUP:
    return thread->index / EXECUTOR_SIMD_WIDTH;
  case SIMDGROUPS_PER_THREADGROUP:
    return run.simd_group_count;
  case THREADS_PER_SIMDGROUP:
    return EXECUTOR_SIMD_WIDTH;
  default:
    return run.addresses[parameter];
  }
}

static void run_kernel(void) {
  Thread *thread = run.current;
  Argument arguments[MAX_PARAMETERS];
  for (unsigned i = 0; i < run.pipeline->description->parameter_count; i++) {
    for (unsigned axis = 0; axis < 3; axis++) {
      arguments[i].parts[axis] = argument_part(thread, i, axis);
    }
  }
  thread->kernel_frames = (const char *)arguments;
  run.pipeline->entry(arguments);
  thread->kernel_frames = NULL;
  run.polls = 0;
  wait_at(UINT64_MAX, THREAD_ENDED);
}

void resume_thread(Thread *thread) {
  if (!thread->stack) {
    thread->stack = take_stack();
    if (!thread->stack) {
      blame(thread, "has no memory for its stack");
      return;
    }
    thread->context = create_context(thread->stack, run_kernel);
  }
  run.current = thread;
  switch_context(&run.scheduler, thread->context);
  if (thread->state == THREAD_ENDED) {
    return_stack(thread->stack);
  }
}

void wait_at(uint64_t rank, ThreadState state) {
  Thread *thread = run.current;
  thread->rank = thread->first_rank + rank;
  thread->state = state;
  switch_context(&thread->context, run.scheduler);
}

void blame(const Thread *thread, const char *text) {
  const uint64_t *group = thread->group->position;
  run.has_failed = true;
  (void)FAIL(run.error,
             "in %s, thread (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ") of threadgroup (%" PRIu64
             ", %" PRIu64 ", %" PRIu64 ") %s",
             run.pipeline->name, coordinate(thread, 0), coordinate(thread, 1),
             coordinate(thread, 2), group[0], group[1], group[2], text);
}

void abandon(const char *pattern, ...) {
  char text[sizeof(ExecutorError) / 2];
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(text, sizeof text, pattern, arguments);
  va_end(arguments);
  blame(run.current, text);
  wait_at(0, THREAD_WAITS);
  __builtin_unreachable();
}
