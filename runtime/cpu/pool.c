// Launches run in order. All workers take runs of blocks from the launch at the head of the queue,
// lowest first, so a block may wait for an earlier one; the last worker to leave retires it.
#include "runtime/cpu/pool.h"

#include "fatbin/cpu_image.h"
#include "runtime/cpu/check.h"
#include "runtime/cpu/guard.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/processor.h"
#include "runtime/devices.h"
#include "runtime/output.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MAX_WORKERS = 1024,
  MAX_QUEUED_JOBS = 1024,
  RUNS_PER_WORKER = 16, // enough to even out unequal blocks, and too few to contend for
  WORKER_STACK_BYTES = 16 * 1024 * 1024,
};

typedef struct Job {
  struct Job *next;
  const Device *device;
  const Function *function;
  Timer *timer;
  CpuLaunch launch;
  size_t shared_bytes;
  uint64_t block_count, run_length;
  _Atomic uint64_t next_block;
  uint32_t stop;
  unsigned workers_inside;
  bool is_exhausted;
  _Alignas(FATBIN_MAX_ARGUMENT_ALIGNMENT) char arguments[];
} Job;

typedef struct {
  char *bytes;
  size_t size;
} Region;

typedef struct {
  Region shared, scratch;
  Guard guard;
} Worker;

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t has_work, has_retired;
  Job *head, *tail;
  uint64_t submitted, retired;
  unsigned worker_count;
  gpucc_status fault;
  char fault_message[ERROR_BYTES];
} Pool;

#define EMPTY_POOL                                                                                 \
  {.lock = PTHREAD_MUTEX_INITIALIZER,                                                              \
   .has_work = PTHREAD_COND_INITIALIZER,                                                           \
   .has_retired = PTHREAD_COND_INITIALIZER}

static Pool pool = EMPTY_POOL;

unsigned pool_size(void) {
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

static bool reserve(Region *region, uint64_t size) {
  if (size <= region->size) {
    return true;
  }
  char *larger = pages_map(size);
  if (!larger) {
    return false;
  }
  if (region->bytes) {
    pages_unmap(region->bytes, region->size);
  }
  *region = (Region){larger, size};
  return true;
}

static gpucc_status take_blocks(Worker *worker, Job *job, const CpuLaunch *launch) {
  const Function *function = job->function;
  while (!__atomic_load_n(&job->stop, __ATOMIC_RELAXED)) {
    uint64_t first = atomic_fetch_add(&job->next_block, job->run_length);
    if (first >= job->block_count) {
      break;
    }
    uint64_t left = job->block_count - first;
    if (!guard_run(&worker->guard, (CpuEntry *)function->state, launch, first,
                   left < job->run_length ? left : job->run_length)) {
      error_set("kernel '%s' faulted on " DEVICE_FORMAT ": %s", function->kernel->name,
                DEVICE_ARGUMENTS(job->device),
                worker->guard.cause ? worker->guard.cause : gpucc_last_error());
      if (worker->guard.has_address) {
        error_append(" at address %#zx", (size_t)worker->guard.address);
      }
      return GPUCC_ERROR_KERNEL_FAULT;
    }
  }
  return GPUCC_OK;
}

// Sets the calling thread's error message, as any other call does.
static gpucc_status run_blocks(Worker *worker, Job *job) {
  const Function *function = job->function;
  if (!reserve(&worker->shared, CPU_MAX_SHARED_BYTES) ||
      !reserve(&worker->scratch, function->variant->scratch_bytes)) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY,
                "kernel '%s' cannot have the %llu bytes that a block's variables need",
                function->kernel->name,
                (unsigned long long)function->variant->scratch_bytes + CPU_MAX_SHARED_BYTES);
  }
  CpuLaunch launch = job->launch;
  // It ends at the margin, so that a launch that has asked for too little is likely to fault.
  size_t slack = (CPU_MAX_SHARED_BYTES - job->shared_bytes) / CPU_MEMORY_ALIGNMENT;
  launch.shared = worker->shared.bytes + slack * CPU_MEMORY_ALIGNMENT;
  launch.scratch = worker->scratch.bytes;

  if (!(function->variant->flags & FATBIN_IS_CHECKED)) {
    return take_blocks(worker, job, &launch);
  }
  launch.checks = &CHECKS;
  if (!check_begin(job->device, &launch, job->shared_bytes, function->variant->scratch_bytes,
                   &worker->guard)) {
    return FAIL_HOST_MEMORY();
  }
  gpucc_status status = take_blocks(worker, job, &launch);
  check_end();
  return status;
}

static void wake_workers_for(const Job *job) {
  if (job->block_count > 1) {
    pthread_cond_broadcast(&pool.has_work);
  } else {
    pthread_cond_signal(&pool.has_work);
  }
}

// After a fault it drops the rest of the queue, which may depend on the results.
static void retire_head(void) {
  do {
    Job *job = pool.head;
    pool.head = job->next;
    pool.retired++;
    if (pool.fault == GPUCC_OK) {
      timer_stop_on_host(job->timer);
    } else if (job->timer) {
      job->timer->state = TIMER_EMPTY;
    }
    free(job);
  } while (pool.head && pool.fault != GPUCC_OK);
  // The caller goes on to the next job itself, and needs no help with a single block.
  if (pool.head && pool.head->block_count > 1) {
    wake_workers_for(pool.head);
  }
  pthread_cond_broadcast(&pool.has_retired);
}

static void *work(void *argument) {
  Worker *worker = argument;
  guard_adopt(&worker->guard);
  processor_reset_floating_point();
  pthread_mutex_lock(&pool.lock);
  for (;;) {
    while (!pool.head || pool.head->is_exhausted) {
      pthread_cond_wait(&pool.has_work, &pool.lock);
    }
    Job *job = pool.head;
    if (job->workers_inside++ == 0) {
      timer_start_on_host(job->timer);
    }
    pthread_mutex_unlock(&pool.lock);
    gpucc_status status = run_blocks(worker, job);
    pthread_mutex_lock(&pool.lock);

    job->is_exhausted = true;
    if (status != GPUCC_OK && pool.fault == GPUCC_OK) {
      __atomic_store_n(&job->stop, 1, __ATOMIC_RELAXED);
      pool.fault = status;
      snprintf(pool.fault_message, sizeof pool.fault_message, "%s", gpucc_last_error());
      // A program that ignores statuses is just the kind that needs checking.
      if (job->function->variant->flags & FATBIN_IS_CHECKED && !worker->guard.cause) {
        output_message("gpucc --check: %s\n", pool.fault_message);
      }
    }
    if (--job->workers_inside == 0) {
      retire_head();
    }
  }
  return NULL;
}

// A child of fork has none of the workers. It starts its own, with an empty queue.
static void forget_workers(void) {
  pool = (Pool)EMPTY_POOL;
}

static int start_worker(const pthread_attr_t *attributes) {
  Worker *worker = calloc(1, sizeof *worker);
  pthread_t thread;
  int error = worker ? pthread_create(&thread, attributes, work, worker) : ENOMEM;
  if (error != 0) {
    free(worker);
  }
  return error;
}

static gpucc_status start_workers(unsigned wanted) {
  static bool watches_for_fork;
  watches_for_fork = watches_for_fork || pthread_atfork(NULL, NULL, forget_workers) == 0;
  if (!watches_for_fork) {
    return FAIL_HOST_MEMORY();
  }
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
  int error = 0;
  while (pool.worker_count < wanted && error == 0) {
    error = start_worker(&attributes);
    pool.worker_count += error == 0;
  }
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  pthread_attr_destroy(&attributes);
  return pool.worker_count > 0
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_SYSTEM, "cannot start a worker thread: %s", strerror(error));
}

static Job *create_job(const Device *device, const Function *function, const gpucc_config *config,
                       const void *const *arguments) {
  const FatbinKernel *kernel = function->kernel;
  void *memory = NULL;
  if (posix_memalign(&memory, _Alignof(Job), sizeof(Job) + kernel->argument_bytes) != 0) {
    return NULL;
  }
  Job *job = memory;
  gpucc_dim3 grid = config->grid;
  uint64_t block_count = (uint64_t)grid.x * grid.y * grid.z;
  *job = (Job){
      .device = device,
      .function = function,
      .launch = {.grid = {grid.x, grid.y, grid.z},
                 .block = {config->block.x, config->block.y, config->block.z},
                 .arguments = job->arguments,
                 .stop = &job->stop},
      .shared_bytes = function->static_shared_bytes + config->shared_bytes,
      .block_count = block_count,
      .run_length = block_count / ((uint64_t)device->info.compute_units * RUNS_PER_WORKER) + 1,
  };
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    memcpy(job->arguments + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
  }
  return job;
}

static void wait_until_retired(uint64_t count) {
  while (pool.retired < count) {
    pthread_cond_wait(&pool.has_retired, &pool.lock);
  }
}

static gpucc_status take_fault_locked(void) {
  if (pool.fault != GPUCC_OK) {
    wait_until_retired(pool.submitted);
  }
  gpucc_status status = pool.fault;
  pool.fault = GPUCC_OK;
  return status == GPUCC_OK ? GPUCC_OK : FAIL(status, "%s", pool.fault_message);
}

gpucc_status pool_submit(const Device *device, const Function *function, const gpucc_config *config,
                         const void *const *arguments, Timer *timer) {
  Job *job = create_job(device, function, config, arguments);
  if (!job) {
    return FAIL_HOST_MEMORY();
  }
  pthread_mutex_lock(&pool.lock);
  if (pool.submitted - pool.retired >= MAX_QUEUED_JOBS) {
    wait_until_retired(pool.submitted - MAX_QUEUED_JOBS / 2);
  }
  gpucc_status status =
      pool.worker_count > 0 ? take_fault_locked() : start_workers(device->info.compute_units);
  if (status == GPUCC_OK && timer) {
    job->timer = timer;
    timer->state = TIMER_RUNNING;
  }
  if (status != GPUCC_OK) {
    free(job);
  } else if (pool.head) {
    pool.tail->next = job;
    pool.tail = job;
  } else {
    pool.head = pool.tail = job;
    wake_workers_for(job);
  }
  pool.submitted += status == GPUCC_OK;
  pthread_mutex_unlock(&pool.lock);
  return status;
}

void pool_wait(void) {
  pthread_mutex_lock(&pool.lock);
  wait_until_retired(pool.submitted);
  pthread_mutex_unlock(&pool.lock);
}

gpucc_status pool_take_fault(void) {
  pthread_mutex_lock(&pool.lock);
  gpucc_status status = take_fault_locked();
  pthread_mutex_unlock(&pool.lock);
  return status;
}
