// The file of a trace. The first failure is reported on standard error, and is the end of it.
#ifndef RUNTIME_PROFILE_TRACE_FILE_H
#define RUNTIME_PROFILE_TRACE_FILE_H

#include <stdbool.h>
#include <stddef.h>

// The first follows each event, and the second, which is as long, takes its place after the last.
#define TRACE_SEPARATOR ",\n"
#define TRACE_END "]\n"

// In the path, %p is the process's number, %h the host's name, and %% a percent sign. A relative
// one starts in the folder that is current now.
void trace_file_choose(const char *path_pattern);

bool trace_file_open(void);

// The bytes end with a whole event.
bool trace_file_write(const char *bytes, size_t size);

void trace_file_close(void);

// For a child of fork. Returns whether it can have a file of its own.
bool trace_file_leave_to_parent(void);

#endif
