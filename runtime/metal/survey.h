// What a Metal device is, and whether our kernels can run on it.
#ifndef RUNTIME_METAL_SURVEY_H
#define RUNTIME_METAL_SURVEY_H

#include "runtime/driver.h"
#include "runtime/metal/api.h"

typedef struct {
  Object handle;
  unsigned macos; // the major version
  size_t max_buffer_bytes;
  bool has_residency_sets;
} MetalFacts;

// Fills in the rest of `facts` from its handle, and the device's name, target and limits. Returns
// null, or what completes "it ..." if the device does not suit; then only the name is set.
const char *metal_survey(MetalFacts *facts, Device *device);

#endif
