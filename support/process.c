// Runs other programs.
#include "support/process.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_STACK_BYTES = 64 * 1024, EXIT_CANNOT_START = 127 };

typedef struct {
  char *const *arguments;
  int output;
  pid_t parent;
  int error;
} Start;

void end_with_parent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(EXIT_FAILURE);
  }
}

static int become_program(void *argument) {
  Start *request = argument;
  end_with_parent(request->parent);
  dup2(request->output, STDOUT_FILENO);
  dup2(request->output, STDERR_FILENO);
  fcntl(STDOUT_FILENO, F_SETFD, 0); // Either may have been the output already.
  fcntl(STDERR_FILENO, F_SETFD, 0);
  execv(request->arguments[0], request->arguments);
  request->error = errno;
  _exit(EXIT_CANNOT_START);
}

// As posix_spawn, which cannot tie the program's life to ours. Returns an errno value.
static int start(const Strings *arguments, int output, pid_t *child) {
  Strings terminated = {0};
  strings_extend(&terminated, arguments->items, arguments->count);
  PUSH(terminated, NULL);
  Start request = {(char *const *)terminated.items, output, getpid(), 0};
  char *stack = NEW(char, START_STACK_BYTES);
  *child =
      clone(become_program, stack + START_STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD, &request);
  if (*child > 0 && request.error != 0) {
    waitpid(*child, NULL, 0);
  }
  return *child < 0 ? errno : request.error;
}

bool run_program(const Strings *arguments, Text *output) {
  report_progress("running %s", join(arguments, " "));
  int ends[2];
  pid_t child = 0;
  int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
  if (error == 0) {
    error = start(arguments, ends[1], &child);
    close(ends[1]);
    read_descriptor(ends[0], output);
    close(ends[0]);
  }
  int status = 0;
  if (error == 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
    error = errno;
  }
  if (error != 0) {
    text_print(output, "cannot run '%s': %s", arguments->items[0], strerror(error));
  } else if (WIFSIGNALED(status)) {
    text_print(output, "'%s' ended: %s", arguments->items[0], strsignal(WTERMSIG(status)));
  }
  return error == 0 && status == 0;
}

const char *find_program(const char *name) {
  const char *search_path = getenv("PATH");
  Strings directories = split(search_path ? search_path : "", ':');
  FOR_EACH (directory, directories) {
    const char *path = format("%s/%s", *directory, name);
    if (**directory && is_regular_file(path) && access(path, X_OK) == 0) {
      return path;
    }
  }
  return NULL;
}
