// How the stand-ins reach failures.c. Other programs lack these functions, and in
// them nothing fails.
#ifndef TESTS_RUNTIME_INPUTS_INJECTION_H
#define TESTS_RUNTIME_INPUTS_INJECTION_H

#include <stdbool.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

// Counts a call that can fail, and says whether it is the one.
OPTIONAL bool injection_hits(const char *function);

// Counts what has been acquired (1) or released (-1).
OPTIONAL void injection_count(const char *kind, int change);

static inline bool is_injected(const char *function) {
  return injection_hits && injection_hits(function);
}

static inline void count_object(const char *kind, int change) {
  if (injection_count) {
    injection_count(kind, change);
  }
}

#endif
