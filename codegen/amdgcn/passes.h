// The stages of the AMDGCN back end, in the order in which they run.
#ifndef CODEGEN_AMDGCN_PASSES_H
#define CODEGEN_AMDGCN_PASSES_H

#include "codegen/amdgcn/processors.h"
#include "codegen/backend.h"

enum { AMDGCN_MAX_BLOCK_THREADS = 1024 };

// Moves stack objects to private memory, and variables to global memory. A library may bring more
// of either, so it runs again after linking.
void amdgcn_place_objects(Unit *unit);

// Portable IR to AMDGPU's, but for threads' indices and the builtins that wait.
void amdgcn_lower(Build *build);

// Gives kernels HSA's calling convention, with each argument where its signature has it.
void amdgcn_lower_kernels(Build *build);

// Aligns shared arrays for the widest accesses, where the padding fits.
void amdgcn_align_shared(Build *build);

// Gives atomics and fences AMDGPU's scopes.
void amdgcn_lower_atomics(Unit *unit);

// Links one of the back end's own libraries, and tells it which processor it is on.
void amdgcn_link_library(Build *build, const char *name);

// Optimises, and then defines the builtins that are left.
void amdgcn_optimize(Build *build);

const char *amdgcn_library_for_tiles(const Target *target);

// For kernels whose waits are still builtins, and have all been inlined.
void amdgcn_guard_products(Unit *unit);

// Rewrites what LLVM's code generator would get wrong. No optimisation may follow.
void amdgcn_avoid_faults(Unit *unit);

// Links an object into a code object, and takes the entries' shared memory from it. Returns false
// after reporting an error.
bool amdgcn_link_image(Build *build, const Text *object, Text *image);

#endif
