// Keeps the runtime's writes out of the program's way: their signals, and their descriptors.
#include "runtime/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGPIPE, SIGXFSZ};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof SIGNALS[0] };

OutputGuard output_begin(void) {
  OutputGuard guard;
  sigset_t signals;
  sigemptyset(&signals);
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    sigaddset(&signals, SIGNALS[i]);
  }
  pthread_sigmask(SIG_BLOCK, &signals, &guard.blocked);
  sigpending(&guard.pending);
  return guard;
}

static void discard(int number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  sigwait(&only, &number);
}

void output_end(const OutputGuard *guard) {
  sigset_t pending;
  sigpending(&pending);
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    if (sigismember(&pending, SIGNALS[i]) && !sigismember(&guard->pending, SIGNALS[i])) {
      discard(SIGNALS[i]);
    }
  }
  pthread_sigmask(SIG_SETMASK, &guard->blocked, NULL);
}

void output_message(const char *format, ...) {
  OutputGuard guard = output_begin();
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fflush(stderr);
  output_end(&guard);
}

int write_whole(int descriptor, const char *bytes, size_t size) {
  OutputGuard guard = output_begin();
  int error = 0;
  for (size_t done = 0; done < size && error == 0;) {
    ssize_t written = write(descriptor, bytes + done, size - done);
    error = written < 0 && errno != EINTR ? errno : 0;
    done += written > 0 ? (size_t)written : 0;
  }
  output_end(&guard);
  errno = error;
  return error;
}

int avoid_standard_streams(int file) {
  if (file < 0 || file > STDERR_FILENO) {
    return file;
  }
  int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(file);
  return moved;
}
