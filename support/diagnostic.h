// Messages on standard error, in the form that Clang's own have.
#ifndef SUPPORT_DIAGNOSTIC_H
#define SUPPORT_DIAGNOSTIC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EXIT_INPUT_FAULT = 1, EXIT_BAD_COMMAND = 2 };

// Lines and columns count from 1; 0 is unknown.
typedef struct {
  const char *file;
  unsigned line, column;
} Location;

#define NOWHERE ((Location){0})

// Each shows the source line, if there is one. report_error returns false, for its caller to
// return.
__attribute__((format(printf, 2, 3))) bool report_error(Location location, const char *pattern,
                                                        ...);
__attribute__((format(printf, 2, 3))) void report_note(Location location, const char *pattern, ...);
__attribute__((format(printf, 2, 3))) void report_remark(Location location, const char *pattern,
                                                         ...);

// The text of a location's line, or "" if it cannot be read.
const char *source_line_at(Location location);

// Says what the program is doing, after set_verbose.
__attribute__((format(printf, 1, 2))) void report_progress(const char *pattern, ...);
void set_verbose(void);

// Messages between these two are about one topic, and are left out if it has come up before. If the
// first returns false, report nothing.
bool begin_topic(const char *topic);
void end_topic(void);

// A process whose standard error another is to relay marks the topics in it. The other then prints
// only what it would have printed itself.
void mark_messages_for_relay(void);
void relay_messages(const char *bytes, size_t size);

unsigned error_count(void);

#ifdef __cplusplus
}
#endif

#endif
