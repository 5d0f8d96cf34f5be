// Checks a dispatch, and sets the host up for it.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/fibre.h"
#include "tests/metal/executor/run.h"

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
  DEFAULT_PATIENCE = 1 << 26,
  HOST_STACK_BYTES = 64 * 1024, // for the services, the C library and signal handlers
};

Run run;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_set_to(const char *variable, const char *value) {
  const char *setting = getenv(variable);
  return setting && strcmp(setting, value) == 0;
}

static bool check_sizes(void) {
  const uint64_t *threads = run.dispatch->threads;
  const uint64_t *groups = run.dispatch->groups;
  uint64_t count = 1;
  for (unsigned i = 0; i < 3; i++) {
    if (threads[i] == 0 || threads[i] > EXECUTOR_MAX_THREADS || groups[i] == 0 ||
        groups[i] > UINT32_MAX) {
      return FAIL(run.error,
                  "%s is dispatched with %" PRIu64 " groups of %" PRIu64 " threads in %c",
                  run.pipeline->name, groups[i], threads[i], "xyz"[i]);
    }
    count *= threads[i];
  }
  if (count > run.pipeline->description->max_threads) {
    return FAIL(run.error, "%s allows %u threads in a threadgroup, not %" PRIu64,
                run.pipeline->name, run.pipeline->description->max_threads, count);
  }
  run.thread_count = count;
  run.simd_group_count = (count + EXECUTOR_SIMD_WIDTH - 1) / EXECUTOR_SIMD_WIDTH;
  return true;
}

static bool run_as_a_gpu(void) {
  fenv_t environment;
  fegetenv(&environment);
  set_floating_point(is_set_to("METAL_EXECUTOR_FLUSH", "1"));
  reset_stacks(run.pipeline->description->stack_bytes + HOST_STACK_BYTES);
  bool succeeded = run_grid();
  fesetenv(&environment);
  return succeeded;
}

bool executor_dispatch(const ExecutorPipeline *pipeline, const ExecutorDispatch *dispatch,
                       ExecutorError *error) {
  const char *patience = getenv("METAL_EXECUTOR_PATIENCE");
  pthread_mutex_lock(&lock);
  run = (Run){.pipeline = pipeline,
              .dispatch = dispatch,
              .error = error,
              .is_reversed = is_set_to("METAL_EXECUTOR_ORDER", "reverse"),
              .patience = patience ? strtoull(patience, NULL, 0) : DEFAULT_PATIENCE};
  bool succeeded = check_sizes() && bind_memory() && run_as_a_gpu();
  free(run.device.items);
  free(run.constant.items);
  pthread_mutex_unlock(&lock);
  return succeeded;
}
