// Temporary files, and their removal.
#include "support/temporary.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Newest first, so that a directory's files go before it does.
typedef struct Doomed {
  const struct Doomed *next;
  const char *path;
} Doomed;

static const Doomed *_Atomic doomed;

void remove_temporaries(void) {
  for (const Doomed *file = doomed; file; file = file->next) {
    if (unlink(file->path) != 0) {
      rmdir(file->path);
    }
  }
}

static void remove_and_die(int number) {
  remove_temporaries();
  signal(number, SIG_DFL);
  raise(number);
}

static void arrange_removal(void) {
  static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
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

static const char *create_directory(void) {
  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? path_resolve(parent) : "/tmp";
  Text path = {0};
  text_print(&path, "%s/gpucc-XXXXXX", parent);
  if (!mkdtemp(path.bytes)) {
    report_error(NOWHERE, "cannot make a temporary directory in '%s': %s", parent, strerror(errno));
    return NULL;
  }
  remove_at_exit(path.bytes);
  return path.bytes;
}

const char *temporary_path(const char *name) {
  static const char *directory;
  directory = directory ? directory : create_directory();
  if (!directory) {
    return NULL;
  }
  const char *path = format("%s/%s", directory, name);
  remove_at_exit(path);
  return path;
}

const char *temporary_file(const char *name, const void *bytes, size_t size) {
  const char *path = temporary_path(name);
  if (path && !write_file(path, bytes, size)) {
    report_error(NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    return NULL;
  }
  return path;
}
