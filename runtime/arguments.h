// The argument block, for drivers whose kernels take one.
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "fatbin/fatbin.h"

#include <string.h>

// `bytes` are at least the kernel's `argument_bytes`. Gaps and the rest become zero.
static inline void pack_arguments(const FatbinKernel *kernel, const void *const *arguments,
                                  void *block, size_t bytes) {
  memset(block, 0, bytes);
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    memcpy((char *)block + parameter->offset, arguments[i], parameter->size);
  }
}

#endif
