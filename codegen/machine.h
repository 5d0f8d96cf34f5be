// What the back ends that use LLVM's code generators have in common.
#ifndef CODEGEN_MACHINE_H
#define CODEGEN_MACHINE_H

#include "codegen/backend.h"

typedef struct {
  const char *triple, *processor, *features;
  Strings llvm_options; // they come before the user's, and last until the next machine's
  bool is_unoptimized;  // whatever the -O level
} MachineChoice;

// A `refuse` hook, or part of one, for every target but PTX.
Refusal refuse_inline_assembly(const Target *target, LLVMValueRef instruction);

bool reads_clock(LLVMValueRef instruction);

// For a back end that has added shared variables of its own, and has chosen the entries' symbols.
// Refuses the kernels that no longer fit.
void refuse_large_shared_memory(Build *build);

// Gives the build's unit a machine, and its module that machine's triple and data layout.
void machine_configure(Build *build, MachineChoice choice);

// LLVM's standard pipeline for the -O level.
void machine_optimize(Unit *unit);

// Each runs the code generator, which leaves the module fit for nothing else.
void machine_print_assembly(Build *build, Text *assembly);
void machine_emit_object(Build *build, Text *object);

// Links in what the module needs from a file of bitcode, or from one in lib/gpucc.
void link_library_file(Unit *unit, const char *path);
void link_library(Unit *unit, const char *name);

// The same, but only if the module still lacks a builtin of arithmetic.
void link_maths_library(Unit *unit, const char *name);

// Turns fma on those types into calls of gpucc_fma_half or gpucc_fma_bfloat16, which the library
// "narrow_fma" has for any target. Returns whether there was one.
bool lower_narrow_fma(Unit *unit, bool (*is_lacking)(LLVMTypeRef type));

// Makes the saturating conversions to 32 bits, and to `widest_bits`, plain ones. No optimisation
// may follow.
void lower_saturation(Unit *unit, unsigned widest_bits);

// If an instruction is a narrow atomic update that may be of a variable smaller than a word, passes
// its address through inline assembly that copies it.
void hide_small_variable(LLVMValueRef instruction, const char *copy, const char *constraints);

// Whether a kernel of portable IR prints or asserts.
bool uses_log(LLVMValueRef kernel);

// Defines the builtins that do so, from the library "log", or "lone-log" where a trap ends only its
// own thread. They call others, so link the back end's own afterwards.
void link_log(Build *build, const char *library);

// Whether a kernel of portable IR asks for its device's index.
bool uses_device_index(LLVMValueRef kernel);

// Defines the builtin for that, and its variable, if an entry's flags call for them.
void link_device_index(Build *build);

// Defines the maths builtins with gpucc's own library, which suits any target.
void link_portable_maths(Build *build);

#endif
