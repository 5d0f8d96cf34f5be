// The one path that every launch takes.
#ifndef RUNTIME_LAUNCH_H
#define RUNTIME_LAUNCH_H

#include "runtime/module.h"

// Checks `config` and queues a kernel on its stream. `arguments` holds the address of each
// argument.
gpucc_status launch_kernel(Module *module, size_t kernel, const gpucc_config *config,
                           const void *const *arguments);

gpucc_status check_shared_memory(const gpucc_device_info *device, const Function *function,
                                 size_t dynamic_bytes);

#endif
