// Makes any string safe to show. Each function escapes what a terminal would obey, and what would
// reorder or break a line.
#ifndef SUPPORT_ESCAPE_H
#define SUPPORT_ESCAPE_H

// A JSON value, with its quotes. A byte that is not part of valid UTF-8 becomes U+FFFD.
const char *json_string(const char *string);

// Each byte that is escaped, or is not part of valid UTF-8, is written as in "\x1b".
const char *terminal_string(const char *string);

#endif
