// Device linking: several parsed files become one module.
#ifndef FRONTEND_LINK_H
#define FRONTEND_LINK_H

#include "frontend/clang/bridge.h"

typedef ARRAY(ClangOutput) ParsedFiles;

// Links the files, whose kernels are marked, into the first one's module. Adds their kernels to
// `interface`, and the annotated variables that they define. Returns null after reporting errors.
LLVMModuleRef link_files(const ParsedFiles *files, Interface *interface);

#endif
