// From an object file to an image, which is an ELF shared object. Each function returns false after
// reporting an error.
#ifndef CODEGEN_LINK_H
#define CODEGEN_LINK_H

#include "support/text.h"

#include <llvm-c/Object.h>

typedef void SymbolVisitor(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol, void *context);

bool visit_symbols(const Text *object, SymbolVisitor *visit, void *context);

// `arguments` are the linker's options and inputs.
bool link_shared(const char *output, Strings arguments);

// The same, for an object in memory. It comes before the other inputs.
bool link_image(const Text *object, Strings arguments, Text *image);

#endif
