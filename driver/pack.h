// Gathers signatures and images into a fat binary.
#ifndef DRIVER_PACK_H
#define DRIVER_PACK_H

#include "codegen/backend.h"

typedef ARRAY(Build) Builds;

// Refuses a kernel whose arguments no fat binary can describe. Returns false after reporting it.
bool check_argument_limits(const Signatures *kernels);

// Returns false after reporting a kernel that no build has.
bool pack_fatbin(Text *bytes, const char *source, const Interface *interface, const Builds *builds);

#endif
