// Writes the trace's file, so that whatever goes wrong with it, the program goes on.
#include "runtime/profile/trace_file.h"

#include "runtime/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HOST_NAME_BYTES = 256, MAX_RUNTIMES = 256 };

static const char IS_TAKEN[] = "another process, or another copy of the runtime in this one, is "
                               "writing it; with %p in GPUCC_TRACE each has its own";

// Both have room for more than the system takes, so a name that has been cut is refused.
static char pattern[2 * PATH_MAX];
static char path[2 * PATH_MAX];
static char folder[PATH_MAX]; // where a relative path starts, if that is known
static int descriptor = -1;
static bool is_borrowed; // the program has the file open too, and it is only added to
static struct stat opened;
static off_t whole_bytes;

void trace_file_choose(const char *path_pattern) {
  snprintf(pattern, sizeof pattern, "%s", path_pattern);
  if (*pattern == '/' || !getcwd(folder, sizeof folder)) {
    *folder = '\0';
  }
}

// Returns whether the path names the process. Each plug-in in that may have a runtime of its own,
// and they count from 1.
static bool make_path(int runtime) {
  bool names_process = false;
  size_t length = 0;
  *path = '\0';
  for (const char *rest = pattern; *rest && length < sizeof path - HOST_NAME_BYTES; rest++) {
    char piece[HOST_NAME_BYTES] = {*rest};
    int code = *rest == '%' && rest[1] && strchr("ph%", rest[1]) ? *++rest : 0;
    if (code == 'p') {
      snprintf(piece, sizeof piece, runtime > 1 ? "%ld-%d" : "%ld", (long)getpid(), runtime);
      names_process = true;
    } else if (code == 'h') {
      gethostname(piece, sizeof piece - 1);
    }
    length += (size_t)snprintf(path + length, sizeof path - length, "%s", piece);
  }
  return names_process;
}

static bool is_the_trace(int file) {
  struct stat now;
  return file >= 0 && fstat(file, &now) == 0 && now.st_dev == opened.st_dev &&
         now.st_ino == opened.st_ino;
}

// A daemon closes all descriptors, and the number may then be that of a file of its own.
static bool is_still_open(void) {
  return is_the_trace(descriptor);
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
  return make_path(1);
}

static bool give_up(const char *reason) {
  output_message("gpucc: %s the trace '%s': %s\n",
                 whole_bytes > 0 ? "cannot write the rest of" : "cannot write", path, reason);
  trace_file_close();
  return false;
}

// Without O_NONBLOCK it would wait for a pipe to get a reader.
static int open_path(void) {
  char whole[sizeof folder + sizeof path];
  snprintf(whole, sizeof whole, "%s%s%s", folder, *folder ? "/" : "", path);
  return avoid_standard_streams(open(whole, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
}

// The program's own descriptor for the file, or -1. On Linux, /dev/stderr and /dev/fd/3 open it
// anew, at its start.
static int find_lender(void) {
  static const char NUMBERED[] = "/fd/";
  const char *numbered = strstr(path, NUMBERED);
  int named = numbered ? (int)strtol(numbered + strlen(NUMBERED), NULL, 10) : -1;
  const int candidates[] = {named, STDOUT_FILENO, STDERR_FILENO};
  for (size_t i = 0; i < sizeof candidates / sizeof candidates[0]; i++) {
    if (candidates[i] != descriptor && is_the_trace(candidates[i])) {
      return candidates[i];
    }
  }
  return -1;
}

// Null, or the reason why not. Not every file system has locks.
static const char *claim(void) {
  if (fstat(descriptor, &opened) != 0 ||
      fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK) != 0) {
    return strerror(errno);
  }
  if (!S_ISREG(opened.st_mode)) {
    return NULL;
  }
  int lender = find_lender();
  is_borrowed = lender >= 0;
  if (is_borrowed) {
    close(descriptor);
    descriptor = avoid_standard_streams(fcntl(lender, F_DUPFD_CLOEXEC, 0));
    return descriptor >= 0 ? NULL : strerror(errno);
  }
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return IS_TAKEN;
  }
  return ftruncate(descriptor, 0) == 0 ? NULL : strerror(errno);
}

bool trace_file_open(void) {
  for (int runtime = 1;; runtime++) {
    bool names_process = make_path(runtime);
    descriptor = open_path();
    const char *obstacle = descriptor < 0 ? strerror(errno) : claim();
    if (!obstacle) {
      return true;
    }
    if (descriptor >= 0) {
      close(descriptor);
      descriptor = -1;
    }
    if (obstacle != IS_TAKEN || !names_process || runtime == MAX_RUNTIMES) {
      return give_up(obstacle);
    }
  }
}

// It takes no more room, and leaves valid JSON.
static bool end_after_last_whole_event(void) {
  const size_t length = strlen(TRACE_END);
  return !is_borrowed && ftruncate(descriptor, whole_bytes) == 0 && whole_bytes > 0 &&
         pwrite(descriptor, TRACE_END, length, whole_bytes - (off_t)length) > 0;
}

bool trace_file_write(const char *bytes, size_t size) {
  if (!is_still_open()) {
    return give_up("the program has closed it");
  }
  int error = write_whole(descriptor, bytes, size);
  if (error != 0) {
    end_after_last_whole_event();
    return give_up(strerror(error));
  }
  whole_bytes += (off_t)size;
  return true;
}
