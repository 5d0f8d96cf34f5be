// Gathers signatures and images into a fat binary.
#ifndef DRIVER_PACK_H
#define DRIVER_PACK_H

#include "codegen/backend.h"

// Refuses a kernel whose arguments no fat binary can describe. Returns false after reporting it.
bool check_argument_limits(const Signatures *kernels);

FatbinKernel describe_kernel(const Signature *signature);

// One target's images, variants and data as a fat binary, which can pass between processes.
void pack_build(Text *bytes, const Signatures *kernels, const Build *build);

// Joins such parts. Returns false after reporting a kernel that none of them has.
bool pack_fatbin(Text *bytes, const char *source, const Interface *interface, const Text *parts,
                 size_t part_count);

#endif
