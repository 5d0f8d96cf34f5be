// The C front end: from kernel files to portable IR and signatures.
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "ir/portable.h"
#include "ir/signature.h"

typedef struct {
  const char *path;
  Text contents;
  Strings flags; // -I, -D, -W and their kin, as Clang spells them
} Source;

typedef ARRAY(Source) Sources;

typedef struct {
  const char *macro; // of the target that it was parsed for
  LLVMModuleRef module;
  Interface interface;
  Strings included_files; // without gpucc's own headers
  Strings tested_macros;
} Translation;

// Parses the files with `macro` defined, links them, and notes which of `target_macros` they test.
// Returns false after reporting errors.
bool frontend_translate(const Sources *sources, const Settings *settings, const char *macro,
                        const Strings *target_macros, Translation *translation);

// Starts the names of the kernels and variables, as the host sees them, with `prefix`.
void frontend_add_prefix(Translation *translation, const char *prefix);

// Whether a parse with `macro` defined instead would give the same result.
bool translation_serves(const Translation *translation, const char *macro);

// Compiles C that gpucc itself has written, for the host. Gives null after reporting errors.
LLVMModuleRef frontend_compile_host_code(const Text *code, const char *triple);

#endif
