// Between failures.c and a scenario for it.
#ifndef TESTS_RUNTIME_INPUTS_FAILURES_H
#define TESTS_RUNTIME_INPUTS_FAILURES_H

#include <stdbool.h>

// It releases all that it acquires. It returns false if the failure has cost it a device.
bool scenario(void);

// For the scenario, when a call gives an error. Only the injected failure may cause one, once.
void expect_injected_failure(const char *call);

#endif
