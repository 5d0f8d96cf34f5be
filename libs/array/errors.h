// Says which public function has failed.
#ifndef LIBS_ARRAY_ERRORS_H
#define LIBS_ARRAY_ERRORS_H

#include "libs/errors.h"

// Puts a function's name before the message of a failure. Each public function returns
// NAMED(its_work(...)), so nothing below it needs to know that name.
#define NAMED(call) named(__func__, call)

static inline gpucc_status named(const char *function, gpucc_status status) {
  return status == GPUCC_OK ? GPUCC_OK : FAIL(status, "%s: %s", function, gpucc_last_error());
}

#endif
