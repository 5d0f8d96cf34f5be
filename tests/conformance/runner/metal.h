// What is expected of a test on Metal, which lacks some things and flushes subnormal floats.
#ifndef TESTS_CONFORMANCE_RUNNER_METAL_H
#define TESTS_CONFORMANCE_RUNNER_METAL_H

#include "tests/conformance/runner/execute.h"

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP, VERDICT_XFAIL } VerdictKind;

typedef struct {
  VerdictKind kind;
  const char *reason; // or null
} Verdict;

// A test of what Metal lacks is skipped if it was refused in the right way, and fails otherwise.
// A failure over subnormal floats is expected, unless GPUCC_TESTS_SUBNORMALS is set.
Verdict verdict_on_metal(const char *test, Outcome outcome);

#endif
