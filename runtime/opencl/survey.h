// What an OpenCL device can do, and whether that is enough for gpucc's SPIR-V.
#ifndef RUNTIME_OPENCL_SURVEY_H
#define RUNTIME_OPENCL_SURVEY_H

#include "runtime/driver.h"
#include "runtime/opencl/api.h"

enum { IDENTITY_BYTES = 1024 };

typedef struct {
  ClPlatform platform;
  ClDevice handle;
  char identity[IDENTITY_BYTES]; // the names and versions of the device and its driver
  bool is_intel_gpu;             // under Intel's own driver
  bool needs_lockstep;           // see SPIRV_LOCKSTEP
  bool is_pocl;
  bool has_double;
  bool rounds_correctly; // float division and square roots, on request
  bool has_usm;          // otherwise it has coarse-grained SVM
  bool has_host_atomics; // in USM on the host; otherwise it has coarse-grained SVM
  bool has_host_usm, has_shared_usm;
  bool has_fine_svm; // and no USM
  uint64_t max_allocation_bytes;
  UsmApi usm;
} OpenclFacts;

// Fills in the rest of `facts` from its platform and handle, and the device's name and limits.
// Returns null, or why it cannot be listed, as the end of a sentence that begins with "it".
const char *opencl_survey(OpenclFacts *facts, Device *device);

#endif
