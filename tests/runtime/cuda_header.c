// The runtime's own declarations agree with NVIDIA's header.
// REQUIRES: cuda-toolkit
// RUN: %cc -I%root -DWITH_CUDA_H -isystem %toolkit/include -fsyntax-only %s
#ifdef WITH_CUDA_H
#include <cuda.h>
#endif

#include "runtime/cuda/api.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
CUDA_CONSTANTS(SAME_VALUE)

#ifdef WITH_CUDA_H
#define SAME_TYPE(name, ...)                                                                       \
  _Static_assert(__builtin_types_compatible_p(__typeof__(&(name)), __typeof__(cuda.name)), #name);
CUDA_FUNCTIONS(SAME_TYPE)
#endif
