// A fat binary in use: its bytes, and what each device has loaded from it.
#ifndef RUNTIME_MODULE_H
#define RUNTIME_MODULE_H

#include "runtime/driver.h"

#include <stdatomic.h>

typedef struct {
  void *bytes;
  Fatbin fatbin;
  int device_count;
  void **images;                  // [device][image], guarded by loading_lock
  _Atomic(Function *) *functions; // [device][kernel]
} Module;

// Checks and copies a fat binary. `description` names it in a message.
gpucc_status module_create(Module **module, const void *bytes, size_t size,
                           const char *description);

// Waits for the module's kernels to finish, and releases everything.
void module_destroy(Module *module);

// Gives the best variant of a kernel for a device, and loads it if this is the first time.
gpucc_status module_function(Module *module, Device *device, size_t kernel,
                             const Function **function);

#endif
