// Output that the program has not asked for, and that must not end it. A pipe without a reader and
// the limit on a file's size each raise a signal that would.
#ifndef RUNTIME_OUTPUT_H
#define RUNTIME_OUTPUT_H

#include <signal.h>
#include <stddef.h>

typedef struct {
  sigset_t blocked, pending;
} OutputGuard;

// Between these, the thread's writes fail without a signal.
OutputGuard output_begin(void);
void output_end(const OutputGuard *guard);

// Prints to standard error in that way.
__attribute__((format(printf, 1, 2))) void output_message(const char *format, ...);

// Writes in that way. Returns 0, or the error's number, which is also in errno.
int write_whole(int descriptor, const char *bytes, size_t size);

// A program that was started without a standard stream still uses that number. Gives the file a
// higher one if need be, and closes the old. Failure is -1, as the argument may be too.
int avoid_standard_streams(int file);

#endif
