// The files of this folder define the functions of the language that are built on builtins. The
// front end links and inlines those that a program calls. So the headers that every compilation
// parses need only declare them, and no builtin takes a pointer.
#ifndef FRONTEND_DEVICE_LINKED_H
#define FRONTEND_DEVICE_LINKED_H

#include "codegen/device/real.h"

#define DEFINE(Result, name, ...) DEFINE_EXPANDED(Result, name, __VA_ARGS__)
#define DEFINE_EXPANDED(Result, name, ...)                                                         \
  Result linked_##name(__VA_ARGS__) __asm__("gpucc." #name);                                       \
  __attribute__((always_inline)) Result linked_##name(__VA_ARGS__)

// The function of that name for Real.
#define DEFINE_REAL(Result, name, ...) DEFINE(Result, BY_TYPE(name##f, name), __VA_ARGS__)

#endif
