// The calling thread's error message.
#ifndef RUNTIME_ERROR_H
#define RUNTIME_ERROR_H

#include <gpucc/runtime.h>

enum { ERROR_BYTES = 1024 };

// Replaces the message. The arguments may include gpucc_last_error(), to give it a context.
__attribute__((cold, format(printf, 1, 2))) void error_set(const char *format, ...);

// Adds to the end of the message.
__attribute__((format(printf, 1, 2))) void error_append(const char *format, ...);

// Sets the message and gives `status`.
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))

// For the check of a parameter, at the start of a public function.
#define FAIL_NULL(parameter)                                                                       \
  FAIL(GPUCC_ERROR_INVALID_VALUE, "%s: '%s' is null", __func__, #parameter)

#define FAIL_HOST_MEMORY() FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "out of host memory")

typedef struct {
  char text[ERROR_BYTES];
} Message;

Message error_save(void);
void error_restore(const Message *saved);

// At the end of its scope the message is as it was, for work whose failure fails no call.
#define KEEP_MESSAGE()                                                                             \
  __attribute__((cleanup(error_restore), unused)) const Message kept_message = error_save()

#endif
