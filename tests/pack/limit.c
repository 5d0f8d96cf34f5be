// Usage: limit SECONDS PROGRAM [ARGUMENT...]
// Runs a program, and ends it and its children after that time. It ends with the program's status,
// or says why there is none. macOS has no `timeout`.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// As `timeout` and the shell have them.
enum { TIMED_OUT = 124, CANNOT_RUN = 127, KILLED = 128 };

static const int ENDING_SIGNALS[] = {SIGALRM, SIGHUP, SIGINT, SIGTERM};

static volatile sig_atomic_t child;

// It does not wait: a process that is stuck in a GPU's driver may be long in dying.
static void end_child(int number) {
  static const char MESSAGE[] = "It ran out of time.\n";
  kill(-child, SIGKILL);
  if (number == SIGALRM && write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1) >= 0) {
    _exit(TIMED_OUT);
  }
  _exit(KILLED + number);
}

static int fail_to_run(const char *program) {
  fprintf(stderr, "Cannot run %s: %s.\n", program, strerror(errno));
  return CANNOT_RUN;
}

int main(int count, char **arguments) {
  long seconds = count > 2 ? strtol(arguments[1], NULL, 10) : 0;
  if (seconds <= 0) {
    fprintf(stderr, "usage: limit SECONDS PROGRAM [ARGUMENT...]\n");
    return 2;
  }
  char **command = arguments + 2;
  child = fork();
  if (child < 0) {
    return fail_to_run(*command);
  }
  // Both do this, since either may run first.
  setpgid(child, 0);
  if (child == 0) {
    execvp(*command, command);
    return fail_to_run(*command);
  }
  for (size_t i = 0; i < sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS; i++) {
    signal(ENDING_SIGNALS[i], end_child);
  }
  alarm((unsigned)seconds);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) {
    return fail_to_run(*command);
  }
  if (WIFSIGNALED(status)) {
    fprintf(stderr, "A signal ended it: %s.\n", strsignal(WTERMSIG(status)));
    return KILLED + WTERMSIG(status);
  }
  return WEXITSTATUS(status);
}
