// Writes one rule, with the quoting that GCC uses.
#include "driver/depfile.h"

#include <string.h>

const char *quote_for_make(const char *path) {
  Text text = {0};
  size_t backslashes = 0;
  for (const char *character = path; *character; character++) {
    // Backslashes are literal, except in a run before a character that needs one.
    size_t escapes = strchr(" \t#:", *character) ? backslashes + 1 : 0;
    for (size_t i = 0; i < escapes; i++) {
      text_print(&text, "\\");
    }
    text_print(&text, "%s%c", *character == '$' ? "$" : "", *character);
    backslashes = *character == '\\' ? backslashes + 1 : 0;
  }
  return text_string(&text);
}

bool print_depfile(Text *text, const DepfileOptions *options, const char *output,
                   const Strings *inputs, const Strings *headers) {
  Strings paths = {0};
  PUSH(paths, output);
  strings_extend(&paths, inputs->items, inputs->count);
  strings_extend(&paths, headers->items, headers->count);
  FOR_EACH (path, paths) {
    if (strchr(*path, '\n')) {
      return report_error(NOWHERE, "a dependency file cannot hold the line break in '%s'", *path);
    }
  }

  const Strings *targets = &options->rule_targets;
  text_print(text, "%s:", targets->count > 0 ? join(targets, " ") : quote_for_make(output));
  FOR_EACH (input, *inputs) {
    if (!equal(*input, "-")) {
      text_print(text, " %s", quote_for_make(*input));
    }
  }
  FOR_EACH (header, *headers) {
    text_print(text, " \\\n  %s", quote_for_make(*header));
  }
  text_print(text, "\n");
  if (options->has_phony_targets) {
    FOR_EACH (header, *headers) {
      text_print(text, "%s:\n", quote_for_make(*header));
    }
  }
  return true;
}
