// Stacks, and switches between them that make no system call.
#ifndef TESTS_METAL_EXECUTOR_FIBRE_H
#define TESTS_METAL_EXECUTOR_FIBRE_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_STACKS = 8192 };

// Makes all stacks available again, and those to come at least this large.
void reset_stacks(size_t bytes);

// A stack is known by its top. The first gives null if there is no memory.
char *take_stack(void);
void return_stack(char *top);

// Gives a context that calls `start`, which must not return.
void *create_context(char *top, void (*start)(void));

void switch_context(void **own, void *other);

// Sets the default rounding, and whether subnormal floats are flushed. fesetenv undoes it.
void set_floating_point(bool flushes);

#endif
