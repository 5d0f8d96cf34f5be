// How the reader and the executor say what is wrong.
#ifndef TESTS_METAL_COMMON_FAILURE_H
#define TESTS_METAL_COMMON_FAILURE_H

#include "tests/metal/executor.h"

#include <stdio.h>

// Sets the text, and is false.
#define FAIL(error, ...) (snprintf((error)->text, sizeof((error)->text), __VA_ARGS__), false)

#endif
