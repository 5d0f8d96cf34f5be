// What the stand-ins for vendors' libraries have in common.
#ifndef TESTS_RUNTIME_INPUTS_STAND_IN_H
#define TESTS_RUNTIME_INPUTS_STAND_IN_H

#include <stdint.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))

// Each stand-in has a function `begin`, whose result is not 0 if the call is to fail at once.
#define BEGIN()                                                                                    \
  do {                                                                                             \
    unsigned early = begin(__func__);                                                              \
    if (early != 0) {                                                                              \
      return early;                                                                                \
    }                                                                                              \
  } while (0)

#define RETURNS(Result, name, result, ...)                                                         \
  Result name(__VA_ARGS__) {                                                                       \
    BEGIN();                                                                                       \
    return (result);                                                                               \
  }

static inline int setting(const char *name, int usual) {
  const char *value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : usual;
}

// A device's address is the host's with its vendor's mark. Whoever else uses one crashes.
typedef enum { NVIDIA_MARK = 1, AMD_MARK = 2 } Mark;
enum { MARK_SHIFT = 52 };

static inline void *marked(const void *host, Mark mark) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is the purpose.
  return (void *)((uintptr_t)host | (uintptr_t)mark << MARK_SHIFT);
}

static inline void *unmarked(uintptr_t address, Mark mark) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): likewise.
  return (void *)(address & ~((uintptr_t)mark << MARK_SHIFT));
}

#endif
