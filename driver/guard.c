// The large stack, and the handlers for failures that cannot be returned from. Outputs are written
// last and by renaming, so the handlers have only temporary files to remove.
#include "driver/guard.h"

#include "ir/bridge.h"
#include "support/activity.h"
#include "support/file.h"
#include "support/signals.h"
#include "support/temporary.h"

#include <llvm-c/ErrorHandling.h>

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  // Clang and LLVM recurse over expressions and control flow, which generated code makes very deep.
  STACK_BYTES = 1024 * 1024 * 1024,
  // A fault this near to the end of the stack is an overflow.
  OVERFLOW_MARGIN_BYTES = 1024 * 1024,
  SIGNAL_STACK_BYTES = 64 * 1024,
};

typedef struct {
  int (*work)(const Options *options);
  const Options *options;
} Job;

static const char *blamed = "gpucc";
static uintptr_t stack_end;

// This needs no memory and no lock, unlike report_error.
static void say(const char *const *parts) {
  for (; *parts; parts++) {
    write_descriptor(STDERR_FILENO, *parts, strlen(*parts));
  }
}

#define SAY(...) say((const char *const[]){__VA_ARGS__, NULL})

static void say_where(void) {
  if (activity_at(1)) {
    SAY(" in the pass '", innermost_activity(), "' of ", activity_at(0));
  } else if (activity_at(0)) {
    SAY(" in ", activity_at(0));
  }
}

static _Noreturn void refuse_input(const char *message) {
  SAY(blamed, ": error: ", message);
  say_where();
  SAY("\n");
  remove_temporaries();
  _exit(EXIT_INPUT_FAULT);
}

// LLVM's part comes last, since the fault may have damaged what it reads.
static void report_internal_fault(const char *what, const char *reason) {
  SAY(blamed, ": error: internal fault: ", what);
  say_where();
  SAY(": ", reason, "\n");
  remove_temporaries();
  llvm_print_activities();
}

// The checks before code generation are meant to leave nothing for this.
static void handle_llvm_failure(const char *reason) {
  report_internal_fault("LLVM has given up", reason);
  _exit(EXIT_INPUT_FAULT);
}

static void handle_no_memory(void) {
  refuse_input("out of memory");
}

static void handle_crash(int number, siginfo_t *info, void *context) {
  (void)context;
  uintptr_t address = (uintptr_t)info->si_addr;
  if (number == SIGSEGV && address > stack_end - OVERFLOW_MARGIN_BYTES &&
      address < stack_end + OVERFLOW_MARGIN_BYTES) {
    refuse_input("the code is nested too deeply for the compiler's stack");
  }
  report_internal_fault("gpucc has crashed", sigdescr_np(number));
  raise(number);
}

static uintptr_t find_stack_end(void) {
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  return (uintptr_t)lowest;
}

static void install_handlers(void) {
  static const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
  stack_end = find_stack_end();
  stack_t signal_stack = {.ss_sp = NEW(char, SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
  sigaltstack(&signal_stack, NULL);
  struct sigaction action = {.sa_sigaction = handle_crash,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
  for (size_t i = 0; i < LENGTH(CRASH_SIGNALS); i++) {
    sigaction(CRASH_SIGNALS[i], &action, NULL);
  }
  LLVMInstallFatalErrorHandler(handle_llvm_failure);
  llvm_on_failed_allocation(handle_no_memory);
}

static _Noreturn void *run_job(void *argument) {
  const Job *job = argument;
  install_handlers();
  exit(job->work(job->options));
}

void guard_run(int (*work)(const Options *options), const Options *options) {
  if (options->inputs.count == 1) {
    blamed = options->inputs.items[0];
  }
  Job job = {work, options};
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) == 0 &&
      pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
      pthread_create(&thread, &attributes, run_job, &job) == 0) {
    block_signals(); // A handler must interrupt the work, and not run beside it.
    pthread_join(thread, NULL);
  }
  run_job(&job); // A limit on memory allows only the usual stack.
}
