// Has gpucc itself look at the output. Whatever no other step has recognised then costs only the
// kernels that lead to it, and is reported at its line in the CUDA source.
#include "support/file.h"
#include "support/process.h"
#include "support/temporary.h"
#include "tools/extract/program.h"

#include <stdlib.h>
#include <string.h>

enum { DECIMAL = 10 };

// The token that a line of gpucc's messages points at, or null.
static const Token *origin_of(const char *message, const char *path, const Listing *listing) {
  const char *place = after_prefix(message, format("%s:", path));
  size_t line = place ? strtoul(place, NULL, DECIMAL) : 0;
  return line > 0 && line <= listing->lines.count ? listing->lines.items[line - 1] : NULL;
}

// Returns whether it blocked anything.
static bool add_errors(const Text *messages, const char *path, const Listing *listing) {
  static const char MARK[] = "error: ";
  bool has_any = false;
  const char *error = NULL;
  Strings lines = split(text_string(messages), '\n');
  FOR_EACH (line, lines) {
    bool shows_source = **line == ' ';
    if (!shows_source && strstr(*line, MARK)) {
      error = strstr(*line, MARK) + strlen(MARK);
    }
    // An error inside the language's headers is placed by the note that follows it.
    const Token *origin = error ? origin_of(*line, path, listing) : NULL;
    if (origin && !origin->piece->is_blocked) {
      add_obstacle(origin->piece, origin->is_skipped ? NULL : origin, format("as C: %s", error));
      has_any |= origin->piece->is_blocked;
    }
    error = origin ? NULL : error;
  }
  return has_any;
}

Verdict compile_listing(const Listing *listing) {
  const char *path = temporary_file("kernels.c", listing->text.bytes, listing->text.size);
  if (!path) {
    return VERDICT_FAILED;
  }
  Strings command = {0};
  PUSH_STRINGS(command, installed_path("bin/gpucc"), "-w", "--emit=portable", path, "-o",
               "/dev/null");
  Text messages = {0};
  if (run_program(&command, &messages)) {
    return VERDICT_COMPILES;
  }
  if (add_errors(&messages, path, listing)) {
    return VERDICT_BLOCKED_MORE;
  }
  report_error(NOWHERE, "gpucc does not accept the kernels:\n%s", text_string(&messages));
  return VERDICT_FAILED;
}
