// The two parts of the CUDA toolkit that gpucc uses where they are installed.
#ifndef CODEGEN_PTX_TOOLKIT_H
#define CODEGEN_PTX_TOOLKIT_H

#include "codegen/backend.h"

typedef struct {
  const char *ptxas, *libdevice;
} Toolkit;

// Null if the options ask for none, or none is found. It reports an error if one is required.
const Toolkit *toolkit_find(const CodegenOptions *options);

// Runs ptxas, and gives the entries the resources that it reports. Returns false after an error, or
// after a note that this ptxas is not for the target.
bool toolkit_assemble(const Toolkit *toolkit, const Build *build, const Text *ptx, Text *cubin,
                      Entries *entries);

#endif
