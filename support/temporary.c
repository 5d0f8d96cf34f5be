// Temporary files, and their removal.
#include "support/temporary.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Doomed {
  const struct Doomed *next;
  const char *path;
} Doomed;

static const Doomed *_Atomic doomed;
static void (*_Atomic stop_writers)(void);

static const char *private_directory;
static bool has_private_directory;

#ifdef __APPLE__
// Only gpucc-info is built there, and it makes no private directory.
#define remove_directory rmdir
#else
// readdir would allocate, which a signal handler may not.
static void remove_directory(const char *path) {
  int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (directory < 0) {
    return;
  }
  struct dirent64 entries[4];
  // NOLINTNEXTLINE(bugprone-signal-handler,cert-*): it is only a system call.
  for (ssize_t size = 0; (size = getdents64(directory, entries, sizeof entries)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const struct dirent64 *entry = (const void *)((const char *)entries + offset);
      unlinkat(directory, entry->d_name, 0);
      offset += entry->d_reclen;
    }
  }
  close(directory);
  rmdir(path);
}
#endif

void call_before_removal(void (*stop)(void)) {
  stop_writers = stop;
}

void remove_temporaries(void) {
  if (stop_writers) {
    stop_writers();
  }
  for (const Doomed *file = doomed; file; file = file->next) {
    if (unlink(file->path) != 0) {
      remove_directory(file->path);
    }
  }
}

static void remove_and_die(int number) {
  remove_temporaries();
  signal(number, SIG_DFL);
  raise(number);
}

static void arrange_removal(void) {
  static const int ENDING_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                       SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ};
  atexit(remove_temporaries);
  for (size_t i = 0; i < LENGTH(ENDING_SIGNALS); i++) {
    if (signal(ENDING_SIGNALS[i], remove_and_die) == SIG_IGN) {
      signal(ENDING_SIGNALS[i], SIG_IGN);
    }
  }
}

static void remove_at_exit(const char *path) {
  if (!doomed) {
    arrange_removal();
  }
  Doomed *file = NEW(Doomed, 1);
  *file = (Doomed){doomed, path};
  doomed = file;
}

const char *create_temporary_beside(const char *path) {
  static unsigned serial;
  for (;;) {
    const char *name = format("%s/.gpucc-%ld-%u", path_directory(path), (long)getpid(), serial++);
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (descriptor >= 0) {
      close(descriptor);
      remove_at_exit(name);
      return name;
    }
    if (errno != EEXIST) {
      return NULL;
    }
  }
}

// Nobody can guess the name, and so nobody can take it first.
const char *reserve_temporary_directory(void) {
  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? path_resolve(parent) : "/tmp";
  uint64_t secret = 0;
  if (getentropy(&secret, sizeof secret) != 0) {
    secret = (uintptr_t)NEW(char, 1) ^ (uint64_t)getpid();
  }
  const char *path = format("%s/gpucc-%" PRIx64, parent, secret);
  remove_at_exit(path);
  return path;
}

void adopt_temporary_directory(const char *path) {
  stop_writers = NULL;
  doomed = NULL;
  remove_at_exit(path);
  private_directory = path;
  has_private_directory = false;
}

const char *temporary_path(const char *name) {
  private_directory = private_directory ? private_directory : reserve_temporary_directory();
  has_private_directory = has_private_directory || mkdir(private_directory, S_IRWXU) == 0;
  if (!has_private_directory) {
    const char *cause = strerror(errno);
    report_error(NOWHERE, "cannot make a temporary directory in '%s': %s",
                 path_directory(private_directory), cause);
    return NULL;
  }
  return format("%s/%s", private_directory, name);
}

const char *temporary_file(const char *name, const void *bytes, size_t size) {
  const char *path = temporary_path(name);
  if (path && !write_file(path, bytes, size)) {
    report_error(NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    return NULL;
  }
  return path;
}
