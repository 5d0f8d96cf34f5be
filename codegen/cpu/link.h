// Links a CPU object into an image that the system's loader can open.
#ifndef CODEGEN_CPU_LINK_H
#define CODEGEN_CPU_LINK_H

#include "support/text.h"

// Whether the code generator may call a function of the C library by this name.
bool cpu_is_imported(const char *name);

// `emulation` is the linker's name for the machine. Returns false after reporting an error.
bool cpu_link(const Text *object, const char *emulation, Text *image);

#endif
