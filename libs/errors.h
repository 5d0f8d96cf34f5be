// Short forms for the libraries' failures.
#ifndef LIBS_ERRORS_H
#define LIBS_ERRORS_H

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

static inline gpucc_status first_failure(gpucc_status earlier, gpucc_status later) {
  return earlier != GPUCC_OK ? earlier : later;
}

#endif
