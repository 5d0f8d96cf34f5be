// Arithmetic on sizes.
#ifndef RUNTIME_NUMBERS_H
#define RUNTIME_NUMBERS_H

#include <stddef.h>

static inline size_t smaller(size_t left, size_t right) {
  return left < right ? left : right;
}

static inline size_t round_up(size_t number, size_t multiple) {
  return number + -number % multiple;
}

#endif
