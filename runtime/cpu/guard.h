// Runs kernel code so that a crash in it is a result, not the end of the program.
#ifndef RUNTIME_CPU_GUARD_H
#define RUNTIME_CPU_GUARD_H

#include "fatbin/cpu_image.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

enum { SIGNAL_STACK_BYTES = 128 * 1024 };

// One for each thread that runs kernels.
typedef struct {
  sigjmp_buf escape;
  volatile bool is_armed;
  const char *volatile cause; // null after guard_abandon
  void *volatile address;     // of the bad access, if `has_address`
  volatile bool has_address;
  _Alignas(max_align_t) char signal_stack[SIGNAL_STACK_BYTES]; // AddressSanitizer insists
} Guard;

// Installs the signal handlers, once. They pass on every signal that is not a kernel's. Only one
// thread at a time may call it.
bool guard_install(void);

// Gives the calling thread its guard.
void guard_adopt(Guard *guard);

// Calls `entry`. If it returns false, the guard holds the cause.
bool guard_run(Guard *guard, CpuEntry *entry, const CpuLaunch *launch, uint64_t first,
               uint64_t count);

// Ends the run, from a function that the kernel has called.
__attribute__((noreturn)) void guard_abandon(Guard *guard);

#endif
