// Suggests a block size.
#ifndef RUNTIME_ADVICE_H
#define RUNTIME_ADVICE_H

#include "runtime/module.h"

// As gpucc_suggest_block.
gpucc_status suggest_block(Module *module, size_t kernel, int device_index, size_t shared_bytes,
                           gpucc_block_advice *advice);

#endif
