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
#define SAME_OFFSET(ours, theirs)                                                                  \
  _Static_assert(offsetof(struct CudaCopy, ours) == offsetof(CUDA_MEMCPY3D, theirs), #theirs);
SAME_OFFSET(from.type, srcMemoryType)
SAME_OFFSET(from.address, srcDevice)
SAME_OFFSET(from.pitch, srcPitch)
SAME_OFFSET(from.height, srcHeight)
SAME_OFFSET(to.type, dstMemoryType)
SAME_OFFSET(to.address, dstDevice)
SAME_OFFSET(to.pitch, dstPitch)
SAME_OFFSET(to.height, dstHeight)
SAME_OFFSET(width, WidthInBytes)
SAME_OFFSET(height, Height)
SAME_OFFSET(depth, Depth)
_Static_assert(sizeof(struct CudaCopy) == sizeof(CUDA_MEMCPY3D), "the copy's size");

#define SAME_TYPE(name, ...)                                                                       \
  _Static_assert(__builtin_types_compatible_p(__typeof__(&(name)), __typeof__(cuda.name)), #name);
CUDA_FUNCTIONS(SAME_TYPE)
#endif
