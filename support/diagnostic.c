// Prints errors and notes, with the source line and a caret.
#include "support/diagnostic.h"

#include "support/file.h"
#include "support/glibc.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SHOWN_LINE_BYTES = 500 };

static unsigned errors;
static bool is_verbose, is_relayed;

static const char *find_line(const char *text, unsigned number) {
  for (unsigned line = 1; line < number && *text; line++) {
    text += strcspn(text, "\r\n");
    text += starts_with(text, "\r\n") ? 2 : *text != '\0';
  }
  return text;
}

const char *source_line_at(Location location) {
  Text source = {0};
  if (!location.file || !is_regular_file(location.file) || !read_file(location.file, &source)) {
    return "";
  }
  const char *line = find_line(text_string(&source), location.line);
  return copy_string(line, strcspn(line, "\r\n"));
}

static void show_source(Location location) {
  const char *line = source_line_at(location);
  // Columns count the bytes of a byte-order mark.
  const char *after_mark = after_prefix(line, "\xef\xbb\xbf");
  if (after_mark && location.column > after_mark - line) {
    location.column -= (unsigned)(after_mark - line);
    line = after_mark;
  }
  size_t length = strlen(line);
  if (length == 0 || length > MAX_SHOWN_LINE_BYTES) {
    return;
  }
  fprintf(stderr, "%5u | %.*s\n", location.line, (int)length, line);
  if (location.column == 0 || location.column > length) {
    return;
  }
  fputs("      | ", stderr);
  for (unsigned i = 0; i + 1 < location.column; i++) {
    bool continues_character = ((unsigned char)line[i] & 0xc0) == 0x80;
    if (!continues_character) {
      fputc(line[i] == '\t' ? '\t' : ' ', stderr);
    }
  }
  fputs("^\n", stderr);
}

__attribute__((format(printf, 3, 0))) static void report(Location location, const char *severity,
                                                         const char *pattern, va_list arguments) {
  Text text = {0};
  text_print(&text, "%s", location.file ? location.file : program_invocation_short_name);
  if (location.line > 0) {
    text_print(&text, ":%u", location.line);
  }
  if (location.column > 0) {
    text_print(&text, ":%u", location.column);
  }
  text_print(&text, ": %s", severity);
  text_vprint(&text, pattern, arguments);
  fprintf(stderr, "%s\n", text.bytes);
  if (location.file && location.line > 0) {
    show_source(location);
  }
}

bool report_error(Location location, const char *pattern, ...) {
  errors++;
  va_list arguments;
  va_start(arguments, pattern);
  report(location, "error: ", pattern, arguments);
  va_end(arguments);
  return false;
}

void report_note(Location location, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report(location, "note: ", pattern, arguments);
  va_end(arguments);
}

void report_remark(Location location, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report(location, "remark: ", pattern, arguments);
  va_end(arguments);
}

void report_progress(const char *pattern, ...) {
  if (!is_verbose) {
    return;
  }
  va_list arguments;
  va_start(arguments, pattern);
  report(NOWHERE, "", pattern, arguments);
  va_end(arguments);
}

void set_verbose(void) {
  is_verbose = true;
}

static bool is_new_topic(const char *topic) {
  static Strings topics;
  if (strings_contain(&topics, topic)) {
    return false;
  }
  PUSH(topics, topic);
  return true;
}

// A mark is a topic, or nothing to end one, between zero bytes.
static void mark_topic(const char *topic) {
  if (is_relayed) {
    fprintf(stderr, "%c%s%c", '\0', topic, '\0');
  }
}

bool begin_topic(const char *topic) {
  if (!is_new_topic(topic)) {
    return false;
  }
  mark_topic(topic);
  return true;
}

void end_topic(void) {
  mark_topic("");
}

void mark_messages_for_relay(void) {
  is_relayed = true;
}

void relay_messages(const char *bytes, size_t size) {
  bytes = copy_string(size > 0 ? bytes : "", size);
  bool is_mark = false;
  bool is_shown = true;
  for (const char *part = bytes; part < bytes + size; part += strlen(part) + 1) {
    if (is_mark) {
      is_shown = !*part || is_new_topic(part);
    } else if (is_shown) {
      fputs(part, stderr);
    }
    is_mark = !is_mark;
  }
}

unsigned error_count(void) {
  return errors;
}
