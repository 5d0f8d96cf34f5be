// Runs the translator, and keeps what it makes. Both are beside the file that this code is in, and
// make empties the cache whenever it links the translator.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/pipeline.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_NAME_BYTES = 128 };

typedef struct {
  char text[PATH_MAX + FILE_NAME_BYTES];
} Path;

typedef struct {
  Path translator, module, unfinished, result;
} Paths;

static bool find_paths(const ContainerFunction *function, Paths *paths, ExecutorError *error) {
  Dl_info own;
  char folder[PATH_MAX];
  if (!dladdr((void *)load_translation, &own) || !realpath(own.dli_fname, folder)) {
    return FAIL(error, "the executor cannot find its own file");
  }
  *strrchr(folder, '/') = '\0';
  Piece pieces[] = {{&function->hash, DIGEST_BYTES}, {function->name, strlen(function->name)}};
  Digest key = sha256(pieces, 2);
  char name[2 * DIGEST_BYTES + 1];
  for (size_t i = 0; i < DIGEST_BYTES; i++) {
    snprintf(name + 2 * i, sizeof name - 2 * i, "%02x", key.bytes[i]);
  }
  snprintf(paths->result.text, sizeof(Path), "%s/cache", folder);
  mkdir(paths->result.text, ACCESSPERMS);
  snprintf(paths->translator.text, sizeof(Path), "%s/translate", folder);
  snprintf(paths->module.text, sizeof(Path), "%s/cache/%s.%d.bc", folder, name, gettid());
  snprintf(paths->unfinished.text, sizeof(Path), "%s/cache/%s.%d", folder, name, gettid());
  snprintf(paths->result.text, sizeof(Path), "%s/cache/%s.so", folder, name);
  return true;
}

static bool write_module(const char *path, Span module, ExecutorError *error) {
  FILE *file = fopen(path, "wbe");
  bool is_written = file && fwrite(module.bytes, 1, module.size, file) == module.size;
  return (file && fclose(file) == 0 && is_written) ||
         FAIL(error, "cannot write to the executor's cache: %s", strerror(errno));
}

// Keeps as much as fits.
static void read_messages(int descriptor, ExecutorError *error) {
  size_t size = strlen(error->text);
  for (;;) {
    char rest[BUFSIZ];
    size_t room = sizeof error->text - 1 - size;
    ssize_t count = read(descriptor, room ? error->text + size : rest, room ? room : sizeof rest);
    if (count == 0 || (count < 0 && errno != EINTR)) {
      break;
    }
    size += room && count > 0 ? count : 0;
  }
  error->text[size - (error->text[size - 1] == '\n')] = '\0';
}

static bool run_translator(const Paths *paths, const char *name, ExecutorError *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    return FAIL(error, "cannot make a pipe: %s", strerror(errno));
  }
  const char *arguments[] = {paths->translator.text, paths->module.text, name,
                             paths->unfinished.text, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  int cause = posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  (void)FAIL(error, "cannot compile %s: ", name);
  read_messages(ends[0], error);
  close(ends[0]);
  if (cause != 0) {
    return FAIL(error, "cannot start the executor's translator: %s", strerror(cause));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? FAIL(error, "the translator crashed on %s", name) : status == 0;
}

// Other processes may be doing the same, so the result gets its name only when it is complete.
static bool translate(const Paths *paths, const ContainerFunction *function, ExecutorError *error) {
  bool is_done = write_module(paths->module.text, function->module, error) &&
                 run_translator(paths, function->name, error) &&
                 rename(paths->unfinished.text, paths->result.text) == 0;
  unlink(paths->module.text);
  return is_done;
}

void *load_translation(const ContainerFunction *function, ExecutorError *error) {
  Paths paths;
  if (!find_paths(function, &paths, error) ||
      (access(paths.result.text, R_OK) != 0 && !translate(&paths, function, error))) {
    return NULL;
  }
  void *handle = dlopen(paths.result.text, RTLD_NOW | RTLD_LOCAL);
  if (!handle) {
    (void)FAIL(error, "cannot load %s: %s", function->name, dlerror());
  }
  return handle;
}
