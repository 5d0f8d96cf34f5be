// The builtins for tiles and asynchronous copies. They are defined before a back end's other work,
// by a library in its device/tiles/ and the plain one, so the later passes see only accesses,
// shuffles and the target's own instructions.
#ifndef CODEGEN_TILES_H
#define CODEGEN_TILES_H

#include "codegen/backend.h"

bool uses_tiles(LLVMModuleRef module);

// Does nothing to a module that has none.
void define_tiles(Build *build);

#endif
