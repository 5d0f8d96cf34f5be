// Runs one test, and judges it.
#ifndef TESTS_CONFORMANCE_RUNNER_EXECUTE_H
#define TESTS_CONFORMANCE_RUNNER_EXECUTE_H

#include "tests/conformance/runner/loader.h"

#include <stdbool.h>

typedef struct {
  const char *failure;        // null if the test passed; the text lasts until the next test
  gpucc_status launch_status; // of the last launch
  bool may_have_flushed;      // whether threads failed, and each after it met a subnormal float
} Outcome;

// Standard output must be a file that can be read back.
Outcome execute(const Loader *loader, const char *kernel);

#endif
