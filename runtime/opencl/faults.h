// OpenCL has no trap, so a kernel that can trap has a word to set instead. The caller holds the
// device's lock.
#ifndef RUNTIME_OPENCL_FAULTS_H
#define RUNTIME_OPENCL_FAULTS_H

#include "runtime/opencl/program.h"

gpucc_status opencl_create_fault_word(OpenclDevice *state, OpenclKernel *kernel);

// Follows each launch.
void opencl_add_suspect(OpenclDevice *state, OpenclKernel *kernel);
void opencl_forget_suspect(OpenclDevice *state, OpenclKernel *kernel);

// Reads and clears the word of each kernel launched since the last time, and keeps the first fault.
gpucc_status opencl_collect_faults(const Device *device);

// Reports the fault that has been kept, once.
gpucc_status opencl_take_fault(OpenclDevice *state);

#endif
