// Writes the trace's file, so that whatever goes wrong with it, the program goes on.
#include "runtime/profile/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HOST_NAME_BYTES = 256 };

// Both have room for more than the system takes, so a name that has been cut is refused.
static char pattern[2 * PATH_MAX];
static char path[2 * PATH_MAX];
static int descriptor = -1;
static struct stat opened;
static off_t whole_bytes;

void trace_file_choose(const char *path_pattern) {
  snprintf(pattern, sizeof pattern, "%s", path_pattern);
}

// Returns whether the path names the process.
static bool make_path(void) {
  bool names_process = false;
  size_t length = 0;
  *path = '\0';
  for (const char *rest = pattern; *rest && length < sizeof path - HOST_NAME_BYTES; rest++) {
    char piece[HOST_NAME_BYTES] = {*rest};
    int code = *rest == '%' && rest[1] && strchr("ph%", rest[1]) ? *++rest : 0;
    if (code == 'p') {
      snprintf(piece, sizeof piece, "%ld", (long)getpid());
      names_process = true;
    } else if (code == 'h') {
      gethostname(piece, sizeof piece - 1);
    }
    length += (size_t)snprintf(path + length, sizeof path - length, "%s", piece);
  }
  return names_process;
}

// A daemon closes all descriptors, and the number may then be that of a file of its own.
static bool is_still_open(void) {
  struct stat now;
  return descriptor >= 0 && fstat(descriptor, &now) == 0 && now.st_dev == opened.st_dev &&
         now.st_ino == opened.st_ino;
}

void trace_file_close(void) {
  if (is_still_open()) {
    close(descriptor);
  }
  descriptor = -1;
  whole_bytes = 0;
}

bool trace_file_leave_to_parent(void) {
  trace_file_close();
  return make_path();
}

static bool give_up(const char *reason) {
  fprintf(stderr, "gpucc: %s the trace '%s': %s\n",
          whole_bytes > 0 ? "cannot write the rest of" : "cannot write", path, reason);
  trace_file_close();
  return false;
}

// Null, or the reason why not. Not every file system has locks.
static const char *claim(int file) {
  if (fstat(file, &opened) != 0 || fcntl(file, F_SETFL, 0) != 0) {
    return strerror(errno);
  }
  if (!S_ISREG(opened.st_mode)) {
    return NULL;
  }
  if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return "another process is writing it; with %p in GPUCC_TRACE each has its own";
  }
  return ftruncate(file, 0) == 0 ? NULL : strerror(errno);
}

// Without O_NONBLOCK it would wait for a pipe to get a reader.
bool trace_file_open(void) {
  make_path();
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (file < 0) {
    return give_up(strerror(errno));
  }
  const char *obstacle = claim(file);
  if (obstacle) {
    close(file);
    return give_up(obstacle);
  }
  descriptor = file;
  return true;
}

// Returns 0, or the error's number.
static int write_all(const char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(descriptor, bytes + done, size - done);
    if (written < 0 && errno != EINTR) {
      return errno;
    }
    done += written > 0 ? (size_t)written : 0;
  }
  return 0;
}

// A pipe without a reader, and the limit on a file's size, each raise a signal that would end the
// program.
static int write_without_signals(const char *bytes, size_t size) {
  sigset_t signals;
  sigset_t earlier;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, &earlier);
  int error = write_all(bytes, size);
  int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;
  sigset_t pending;
  if ((error == EPIPE || error == EFBIG) && sigpending(&pending) == 0 &&
      sigismember(&pending, raised)) {
    sigemptyset(&signals);
    sigaddset(&signals, raised);
    sigwait(&signals, &raised);
  }
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  return error;
}

// It takes no more room, and leaves valid JSON.
static bool end_after_last_whole_event(void) {
  const size_t length = strlen(TRACE_END);
  return ftruncate(descriptor, whole_bytes) == 0 && whole_bytes > 0 &&
         pwrite(descriptor, TRACE_END, length, whole_bytes - (off_t)length) > 0;
}

bool trace_file_write(const char *bytes, size_t size) {
  if (!is_still_open()) {
    return give_up("the program has closed it");
  }
  int error = write_without_signals(bytes, size);
  if (error != 0) {
    end_after_last_whole_event();
    return give_up(strerror(error));
  }
  whole_bytes += (off_t)size;
  return true;
}
