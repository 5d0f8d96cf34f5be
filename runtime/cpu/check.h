// The checks behind `gpucc --check`. A worker has a Checker while it runs a checked kernel, and the
// kernel calls CHECKS, which find it by the thread.
#ifndef RUNTIME_CPU_CHECK_H
#define RUNTIME_CPU_CHECK_H

#include "fatbin/cpu_image.h"
#include "runtime/cpu/guard.h"
#include "runtime/driver.h"

extern const CpuChecks CHECKS;

// `launch` must be a local variable of a function that goes on to call the kernel. A fault ends the
// guard's run, with a report in the thread's error message. Returns false if the host is out of
// memory.
bool check_begin(const Device *device, const CpuLaunch *launch, size_t shared_bytes,
                 size_t scratch_bytes, Guard *guard);
void check_end(void);

#endif
