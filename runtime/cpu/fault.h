// A kernel's fault on the CPU, which all queues and marks that have lost work to it share. The
// queues' lock guards it.
#ifndef RUNTIME_CPU_FAULT_H
#define RUNTIME_CPU_FAULT_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct Fault Fault;

// It takes the calling thread's message, and does not fail.
Fault *fault_create(gpucc_status status);

// For both, the fault may be null.
Fault *fault_retain(Fault *fault);
void fault_release(Fault *fault);

// Sets the message. The program now knows, so the jobs that it submits after `last_job` are meant.
gpucc_status fault_report(Fault *fault, uint64_t last_job);

// Whether a job that follows the fault was submitted in ignorance of it. The fault may be null.
bool fault_concerns(const Fault *fault, uint64_t job);

#endif
