// The host's side of each kernel: the functions NAME_launch and NAME_suggest_block. And of each
// variable: NAME_variable.
#ifndef DRIVER_LAUNCHERS_H
#define DRIVER_LAUNCHERS_H

#include "ir/signature.h"
#include "support/text.h"

// Each returns false after reporting an error.

#define ALL_INPUTS SIZE_MAX

// The declarations of those from one input, or from all, for a file that is to be at `path`.
bool print_header(Text *text, const Interface *interface, size_t input, const char *path,
                  const Strings *include_directories);

// Their definitions with the fat binary, as C that needs only <gpucc/runtime.h>. A shared library
// does not export those that are hidden.
void print_launchers_as_c(Text *text, const Interface *interface, const Text *fatbin,
                          bool is_hidden);

// The same, compiled for the host.
bool compile_launchers(Text *object, const Interface *interface, const Text *fatbin,
                       bool is_hidden);

#endif
