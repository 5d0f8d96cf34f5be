// Short forms for the library's failures.
#ifndef LIBS_ARRAY_ERRORS_H
#define LIBS_ARRAY_ERRORS_H

#include <gpucc/runtime.h>

// The status is spelt out so that an analyser can tell it from success.
#define FAIL(status, ...) (gpucc_set_error(status, __VA_ARGS__), status)
#define INVALID(...) FAIL(GPUCC_ERROR_INVALID_VALUE, __VA_ARGS__)
#define NO_HOST_MEMORY() FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "the host is out of memory")

#define TRY(call)                                                                                  \
  do {                                                                                             \
    gpucc_status tried = (call);                                                                   \
    if (tried != GPUCC_OK) {                                                                       \
      return tried;                                                                                \
    }                                                                                              \
  } while (0)

// Puts a function's name before the message of a failure. Each public function returns
// NAMED(its_work(...)), so nothing below it needs to know that name.
#define NAMED(call) named(__func__, call)

static inline gpucc_status named(const char *function, gpucc_status status) {
  return status == GPUCC_OK ? GPUCC_OK : FAIL(status, "%s: %s", function, gpucc_last_error());
}

static inline gpucc_status first_failure(gpucc_status earlier, gpucc_status later) {
  return earlier != GPUCC_OK ? earlier : later;
}

#endif
