// Runs jobs side by side. They get processes and not threads, because LLVM's options, its context
// and the arena each serve a whole process.
#ifndef SUPPORT_WORKERS_H
#define SUPPORT_WORKERS_H

#include "support/text.h"

typedef struct {
  const char *name; // such as "the build for ptx:sm_90"
  // Returns false after reporting an error. Nothing that it changes but `result` need outlive it.
  bool (*run)(const void *context, Text *result);
  const void *context;
  Text *result;
} Job;

// The results and the messages are those of running the jobs in order, up to the first that fails.
// With a limit of 1, or if there are no processes to be had, that is what happens.
bool run_jobs(const Job *jobs, size_t count, unsigned worker_limit);

// Runs one job in a worker, whatever the limit, for what would leave this process unfit for more.
bool run_apart(const Job *job);

// How many processors this process may run on.
unsigned available_processors(void);

#endif
