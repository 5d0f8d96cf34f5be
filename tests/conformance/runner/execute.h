// Runs one test, and judges it.
#ifndef TESTS_CONFORMANCE_RUNNER_EXECUTE_H
#define TESTS_CONFORMANCE_RUNNER_EXECUTE_H

#include "tests/conformance/runner/loader.h"

// Returns null if the test passes, or why it does not, in text that lasts until the next call.
// Standard output must be a file that can be read back.
const char *execute(const Loader *loader, const char *kernel);

#endif
