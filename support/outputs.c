// Writes each output beside its place, and then renames it.
#include "support/outputs.h"

#include "support/diagnostic.h"
#include "support/file.h"
#include "support/signals.h"
#include "support/temporary.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_stream(const char *path) {
  struct stat status;
  return equal(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool outputs_check(const Outputs *outputs, const Strings *inputs) {
  FOR_EACH (output, *outputs) {
    if (is_stream(output->path) && !equal(output->path, "-")) {
      continue;
    }
    FOR_EACH (input, *inputs) {
      if (!equal(*input, "-") && is_same_file(output->path, *input)) {
        return report_error(NOWHERE, "the output '%s' would replace the input '%s'", output->path,
                            *input);
      }
    }
    for (const Output *earlier = outputs->items; earlier < output; earlier++) {
      if (is_same_file(output->path, earlier->path)) {
        return report_error(NOWHERE, "two outputs would be written to '%s'", output->path);
      }
    }
  }
  return true;
}

static bool report_failure(const Output *output) {
  return report_error(NOWHERE, "cannot write '%s': %s", output->path, strerror(errno));
}

static bool write_to(const char *path, const Output *output) {
  const Text *contents = &output->contents;
  bool written = equal(path, "-") ? write_descriptor(STDOUT_FILENO, contents->bytes, contents->size)
                                  : write_file(path, contents->bytes, contents->size);
  return written || report_failure(output);
}

// Gives the path of a complete copy in the destination's directory, or null.
static const char *stage(const Output *output, const char *destination) {
  sigset_t before = block_signals(); // until the file is on the list of those to remove
  const char *path = create_temporary_beside(destination);
  restore_signals(&before);
  if (!path) {
    report_failure(output);
    return NULL;
  }
  return write_to(path, output) ? path : NULL;
}

static bool is_up_to_date(const Output *output) {
  const Text *contents = &output->contents;
  struct stat status;
  Text old = {0};
  return output->keeps_time && stat(output->path, &status) == 0 &&
         (size_t)status.st_size == contents->size && read_file(output->path, &old) &&
         old.size == contents->size && memcmp(old.bytes, contents->bytes, old.size) == 0;
}

bool outputs_write(const Outputs *outputs) {
  const char **staged = NEW(const char *, outputs->count);
  for (size_t i = 0; i < outputs->count; i++) {
    const Output *output = &outputs->items[i];
    if (!is_stream(output->path) && !is_up_to_date(output)) {
      staged[i] = stage(output, path_resolve(output->path));
    }
    if (error_count() > 0) {
      return false;
    }
  }
  FOR_EACH (output, *outputs) {
    if (is_stream(output->path) && !write_to(output->path, output)) {
      return false;
    }
  }
  // An interrupt must not leave a new object beside an old header.
  sigset_t before = block_signals();
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < outputs->count; i++) {
    const Output *output = &outputs->items[i];
    succeeded =
        !staged[i] || rename(staged[i], path_resolve(output->path)) == 0 || report_failure(output);
  }
  restore_signals(&before);
  return succeeded;
}
