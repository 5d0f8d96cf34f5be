// Starts each CPU device's threads. Devices share none, so that one cannot hold up another.
#include "runtime/cpu/workers.h"

#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WORKERS = 1024, WORKER_STACK_BYTES = 16 * 1024 * 1024 };

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_started[MAX_DEVICES];

unsigned workers_wanted(void) {
  const char *setting = getenv("GPUCC_CPU_THREADS");
  long count = setting ? strtol(setting, NULL, 10) : 0;
  if (count <= 0) {
    cpu_set_t allowed;
    count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                : sysconf(_SC_NPROCESSORS_ONLN);
  }
  count = count > 0 ? count : 1;
  return count < MAX_WORKERS ? (unsigned)count : MAX_WORKERS;
}

static void *work(void *argument) {
  Worker *worker = argument;
  guard_adopt(&worker->guard);
  processor_reset_floating_point();
  queue_serve(worker->device, worker);
}

static int start_worker(const Device *device, const pthread_attr_t *attributes) {
  Worker *worker = calloc(1, sizeof *worker);
  if (!worker) {
    return ENOMEM;
  }
  worker->device = device;
  pthread_t thread;
  int error = pthread_create(&thread, attributes, work, worker);
  if (error != 0) {
    free(worker);
  }
  return error;
}

static gpucc_status start_workers(const Device *device) {
  if (!guard_install()) {
    return FAIL(GPUCC_ERROR_SYSTEM, "cannot install the handlers for kernel faults");
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  // The workers inherit this mask, so the program's signals go to its own threads.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  unsigned count = 0;
  int error = 0;
  while (count < device->info.compute_units && error == 0) {
    error = start_worker(device, &attributes);
    count += error == 0;
  }
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  pthread_attr_destroy(&attributes);
  is_started[device->index] = count > 0;
  return count > 0 ? GPUCC_OK
                   : FAIL(GPUCC_ERROR_SYSTEM, "cannot start a worker thread: %s", strerror(error));
}

gpucc_status workers_submit(const Device *device, void *queue, Job *job) {
  gpucc_status status = GPUCC_OK;
  if (!is_started[device->index]) {
    pthread_mutex_lock(&start_lock);
    status = is_started[device->index] ? GPUCC_OK : start_workers(device);
    pthread_mutex_unlock(&start_lock);
  }
  if (status != GPUCC_OK) {
    free(job);
    return status;
  }
  return queue_submit(device, queue, job);
}

// A child of fork has none of the workers. It starts its own.
static void forget_workers(void) {
  pthread_mutex_init(&start_lock, NULL);
  for (int i = 0; i < MAX_DEVICES; i++) {
    is_started[i] = false;
  }
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}
