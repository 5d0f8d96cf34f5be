// Catches the signals that a faulty kernel raises. Kernel code holds no lock and owns no resource,
// so it is safe to jump out of it.
#include "runtime/cpu/guard.h"

#include <pthread.h>
#include <signal.h>
#include <stddef.h>

static const struct {
  int number;
  bool has_address;
  const char *cause;
} SIGNALS[] = {
    {SIGSEGV, true, "an illegal memory access"},
    {SIGBUS, true, "an illegal memory access"},
    {SIGFPE, false, "an integer division by zero, or one that overflows"},
    {SIGILL, false, "a trap"},
    {SIGTRAP, false, "a trap"},
};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct sigaction earlier_actions[SIGNAL_COUNT];
// Not _Thread_local: in a library loaded by dlopen, a thread's first use of that may call malloc.
static pthread_key_t guard_key;

static void pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context) {
  bool was_sent = info->si_code <= 0;
  if (earlier->sa_handler == SIG_IGN && was_sent) {
    return;
  }
  if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  if ((unsigned)earlier->sa_flags & SA_RESETHAND) {
    signal(number, SIG_DFL);
  }
  // The return from this handler puts the mask back.
  sigset_t mask = earlier->sa_mask;
  if (!(earlier->sa_flags & SA_NODEFER)) {
    sigaddset(&mask, number);
  }
  pthread_sigmask(SIG_BLOCK, &mask, NULL);
  if (earlier->sa_flags & SA_SIGINFO) {
    earlier->sa_sigaction(number, info, context);
  } else {
    earlier->sa_handler(number);
  }
}

static void handle_signal(int number, siginfo_t *info, void *context) {
  int index = 0;
  while (index < SIGNAL_COUNT - 1 && SIGNALS[index].number != number) {
    index++;
  }
  Guard *guard = pthread_getspecific(guard_key);
  if (!guard || !guard->is_armed || info->si_code <= 0) {
    pass_on(&earlier_actions[index], number, info, context);
    return;
  }
  guard->cause = SIGNALS[index].cause;
  guard->address = info->si_addr;
  guard->has_address = SIGNALS[index].has_address && info->si_code != SI_KERNEL;
  siglongjmp(guard->escape, 1);
}

// With valid arguments sigaction does not fail.
bool guard_install(void) {
  static bool is_installed;
  if (is_installed || pthread_key_create(&guard_key, NULL) != 0) {
    return is_installed;
  }
  // With SA_NODEFER the jump leaves no signal blocked, so a run need not save the mask.
  struct sigaction action = {.sa_sigaction = handle_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  is_installed = true;
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    sigaction(SIGNALS[i].number, &action, &earlier_actions[i]);
  }
  return true;
}

void guard_adopt(Guard *guard) {
  pthread_setspecific(guard_key, guard);
  stack_t stack = {.ss_sp = guard->signal_stack, .ss_size = sizeof guard->signal_stack};
  sigaltstack(&stack, NULL);
  sigset_t faults;
  sigemptyset(&faults);
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    sigaddset(&faults, SIGNALS[i].number);
  }
  pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

bool guard_run(Guard *guard, CpuEntry *entry, const CpuLaunch *launch, uint64_t first,
               uint64_t count) {
  if (sigsetjmp(guard->escape, 0) != 0) {
    guard->is_armed = false;
    return false;
  }
  guard->is_armed = true;
  CpuResult result = entry(launch, first, count);
  guard->is_armed = false;
  guard->has_address = false;
  guard->cause =
      result == CPU_INCOMPLETE_PRODUCT
          ? "a product of tiles to which only some of a warp's 32 lanes come"
          : "a deadlock: a warp operation waits for a lane in its mask that waits elsewhere";
  return result == CPU_FINISHED;
}

void guard_abandon(Guard *guard) {
  guard->cause = NULL;
  guard->has_address = false;
  siglongjmp(guard->escape, 1);
}
