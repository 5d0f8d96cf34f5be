// Runs LLVM's ELF linker in this process.
#ifndef CODEGEN_LLD_H
#define CODEGEN_LLD_H

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

// Returns null, or the linker's messages if it fails.
const char *lld_link(const Strings *command);

#ifdef __cplusplus
}
#endif

#endif
