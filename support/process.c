// Runs other programs.
#include "support/process.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns an errno value.
static int start(const Strings *arguments, int output, pid_t *child) {
  Strings terminated = {0};
  strings_extend(&terminated, arguments->items, arguments->count);
  PUSH(terminated, NULL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  int error = posix_spawn(child, arguments->items[0], &actions, NULL,
                          (char *const *)terminated.items, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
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
