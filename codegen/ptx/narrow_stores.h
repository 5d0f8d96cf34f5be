// A correction to the PTX that LLVM prints.
#ifndef CODEGEN_PTX_NARROW_STORES_H
#define CODEGEN_PTX_NARROW_STORES_H

#include "support/text.h"

// Appends `ptx` to `corrected`, with an explicit truncation before each store of part of a
// register.
void truncate_before_narrow_stores(const char *ptx, Text *corrected);

#endif
