// From portable IR to a target's code.
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "codegen/backend.h"

// Adds the targets of one item of --target, such as "ptx:sm_90" or "all". Returns false after
// reporting an error.
bool targets_add(Targets *targets, const char *item);

// Adds a target, or merges it with the one for the same processor.
void targets_add_once(Targets *targets, Target target);

// Whether a file with tiles should also be built for a later processor than this default, and
// which.
bool target_for_tiles(const Target *target, Target *better);

// Prints each item that targets_add takes, and what it stands for.
void print_targets(void);

// The macro of each back end.
Strings target_macros(void);

// For messages, as in "the build for ptx:sm_90".
const char *name_of_build(const Target *target);

// Lowers and optimises a copy of `portable`.
// A kernel that the target cannot run is an error, or is left out with a note if the user did not
// name the target. Returns false after reporting errors.
bool codegen_build(Build *build, const Target *target, const CodegenOptions *options,
                   LLVMModuleRef portable, const Signatures *kernels);

// Call one of these after codegen_build. Each returns false after reporting errors.
bool codegen_print_assembly(Build *build, Text *assembly);
bool codegen_make_images(Build *build);

// On standard error, once the build has its images.
void print_resource_report(const Build *build);

// The triple of the machine that gpucc runs on.
const char *host_triple(void);

// Compiles a module for that machine to a relocatable object.
bool codegen_host_object(LLVMModuleRef module, Text *object);

#endif
