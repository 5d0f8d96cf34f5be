// Forks a worker for each job, so that none sees what another has done. A worker leaves its
// messages and its result in files in memory, which are read when it has ended.
#include "support/workers.h"

#include "support/diagnostic.h"
#include "support/file.h"
#include "support/memory_file.h"
#include "support/process.h"
#include "support/signals.h"
#include "support/temporary.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  pid_t process; // 0 unless it is running
  int messages_file, result_file;
  int status;
  Text messages;
} Worker;

// There is a worker for each job that has been started. A signal's handler needs to find them.
typedef struct {
  const Job *jobs;
  Worker *workers;
  size_t started, running;
} Pool;

static Pool pool;

unsigned available_processors(void) {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) == 0
             ? (unsigned)CPU_COUNT(&processors)
             : (unsigned)sysconf(_SC_NPROCESSORS_ONLN); // There are more than a set can hold.
}

static void stop_workers(void) {
  for (Worker *worker = pool.workers; worker < pool.workers + pool.started; worker++) {
    if (worker->process) {
      kill(worker->process, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(worker->process, NULL, 0));
      worker->process = 0;
    }
  }
}

static void close_files(const Worker *worker) {
  close(worker->messages_file);
  close(worker->result_file);
}

static _Noreturn void work(const Job *job, const Worker *worker) {
  for (const Worker *other = pool.workers; other < worker; other++) {
    if (other->process) {
      close_files(other);
    }
  }
  pool = (Pool){0};
  dup2(worker->messages_file, STDERR_FILENO);
  mark_messages_for_relay();
  bool succeeded =
      job->run(job->context, job->result) &&
      (write_descriptor(worker->result_file, job->result->bytes, job->result->size) ||
       report_error(NOWHERE, "%s cannot return its result: %s", job->name, strerror(errno)));
  remove_temporaries();
  _exit(succeeded ? EXIT_SUCCESS : EXIT_INPUT_FAULT);
}

// Signals wait until each process knows what it has to clean up.
static bool start_worker(void) {
  Worker *worker = &pool.workers[pool.started];
  worker->messages_file = create_memory_file();
  worker->result_file = create_memory_file();
  const char *directory = reserve_temporary_directory();
  pid_t parent = getpid();
  sigset_t before = block_signals();
  pid_t process = worker->messages_file >= 0 && worker->result_file >= 0 ? fork() : -1;
  if (process == 0) {
    end_with_parent(parent);
    adopt_temporary_directory(directory);
    restore_signals(&before);
    work(&pool.jobs[pool.started], worker);
  }
  if (process > 0) {
    worker->process = process;
    pool.started++;
    pool.running++;
  } else {
    close_files(worker);
  }
  restore_signals(&before);
  return process > 0;
}

// Returns false if a worker has failed. The child that ends may be one that gpucc has inherited.
static bool wait_for_child(void) {
  int status = 0;
  pid_t process = TEMP_FAILURE_RETRY(wait(&status));
  for (size_t i = 0; i < pool.started; i++) {
    Worker *worker = &pool.workers[i];
    if (worker->process == process) {
      worker->process = 0;
      worker->status = status;
      pool.running--;
      read_from_start(worker->messages_file, &worker->messages);
      read_from_start(worker->result_file, pool.jobs[i].result);
      close_files(worker);
      return status == 0;
    }
  }
  return true;
}

// A worker that exits has said what was wrong.
static bool report_outcome(const Job *job, const Worker *worker) {
  relay_messages(worker->messages.bytes, worker->messages.size);
  if (WIFSIGNALED(worker->status)) {
    int number = WTERMSIG(worker->status);
    report_error(NOWHERE, "%s ended: %s%s", job->name, strsignal(number),
                 number == SIGKILL ? "; if memory ran out, -j1 needs less" : "");
  }
  return worker->status == 0;
}

static void open_pool(const Job *jobs, size_t count) {
  pool.started = pool.running = 0;
  pool.jobs = jobs;
  pool.workers = NEW(Worker, count);
  call_before_removal(stop_workers);
  signal(SIGCHLD, SIG_DFL); // If it were ignored, there would be no status to wait for.
}

// A job that calls this has no worker beside it, or is in one.
bool run_apart(const Job *job) {
  Pool outer = pool;
  open_pool(job, 1);
  bool has_started =
      start_worker() || report_error(NOWHERE, "%s cannot start: %s", job->name, strerror(errno));
  while (pool.running > 0) {
    wait_for_child();
  }
  bool succeeded = has_started && report_outcome(job, pool.workers);
  pool = outer;
  return succeeded;
}

bool run_jobs(const Job *jobs, size_t count, unsigned worker_limit) {
  open_pool(jobs, count);
  bool wants_workers = worker_limit > 1 && count > 1;
  bool succeeded = true;
  for (size_t turn = 0; succeeded && turn < count;) {
    if (turn < pool.started && !pool.workers[turn].process) {
      succeeded = report_outcome(&jobs[turn], &pool.workers[turn]);
      turn++;
    } else if (wants_workers && pool.started < count && pool.running < worker_limit &&
               start_worker()) {
      continue;
    } else if (turn < pool.started) {
      wants_workers &= wait_for_child();
    } else {
      succeeded = jobs[turn].run(jobs[turn].context, jobs[turn].result);
      pool.started = ++turn;
    }
  }
  stop_workers();
  return succeeded;
}
