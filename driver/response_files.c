// A response file has GCC's form: white space separates arguments, quotes of either kind hold one
// together, and a backslash takes the next character as it is.
#include "driver/response_files.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

// Returns what follows the word, or null if a quote is left open.
static const char *read_word(const char *text, Text *word) {
  char quote = '\0';
  for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
    if (*text == '\\' && text[1]) {
      text_append(word, ++text, 1);
    } else if (*text == quote) {
      quote = '\0';
    } else if (!quote && (*text == '"' || *text == '\'')) {
      quote = *text;
    } else {
      text_append(word, text, 1);
    }
  }
  return quote ? NULL : text;
}

static bool expand(const char *argument, Strings *arguments, unsigned depth) {
  const char *path = after_prefix(argument, "@");
  if (!path) {
    PUSH(*arguments, argument);
    return true;
  }
  if (depth == MAX_DEPTH) {
    return report_error(NOWHERE, "response files nest more than %d deep at '%s'", MAX_DEPTH, path);
  }
  Text contents = {0};
  if (!read_file(path, &contents)) {
    return report_error(NOWHERE, "cannot read the response file '%s': %s", path, strerror(errno));
  }
  const char *text = text_string(&contents);
  const char *byte_order_mark = "\xef\xbb\xbf";
  text += starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
  for (text += strspn(text, " \t\r\n\f\v"); *text; text += strspn(text, " \t\r\n\f\v")) {
    Text word = {0};
    text = read_word(text, &word);
    if (!text) {
      return report_error(NOWHERE, "a quote is not closed in the response file '%s'", path);
    }
    if (!expand(text_string(&word), arguments, depth + 1)) {
      return false;
    }
  }
  return true;
}

void expand_response_file(const char *argument, Strings *arguments) {
  expand(argument, arguments, 0);
}
