// The host's side of each kernel: the function NAME_launch. And of each variable: NAME_variable.
#ifndef DRIVER_LAUNCHERS_H
#define DRIVER_LAUNCHERS_H

#include "ir/signature.h"
#include "support/text.h"

// Each returns false after reporting an error.

// Their declarations, for a file that is to be written at `path`.
bool print_header(Text *text, const Interface *interface, const char *path,
                  const Strings *include_directories);

// Their definitions with the fat binary, as C that needs only <gpucc/runtime.h>.
void print_launchers_as_c(Text *text, const Interface *interface, const Text *fatbin);

// The same, compiled for the host.
bool compile_launchers(Text *object, const Interface *interface, const Text *fatbin);

#endif
