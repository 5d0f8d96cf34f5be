// The words that kernels set in place of a trap. The caller holds the device's lock.
#ifndef RUNTIME_OPENCL_FAULTS_H
#define RUNTIME_OPENCL_FAULTS_H

#include "runtime/opencl/device.h"

gpucc_status opencl_create_fault_word(OpenclDevice *state, FaultWord *word);
gpucc_status opencl_collect_faults(const Device *device);

#endif
