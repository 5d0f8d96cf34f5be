// The runtime's own declarations agree with AMD's header.
// REQUIRES: hip-header
// RUN: %cc -I%root -DWITH_HIP_H -D__HIP_PLATFORM_AMD__ -isystem %rocm/include -fsyntax-only %s
#ifdef WITH_HIP_H
#include <hip/hip_runtime_api.h>
#endif

#include "runtime/hip/api.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
HIP_CONSTANTS(SAME_VALUE)

#ifdef WITH_HIP_H
_Static_assert(HIP_VERSION == HIP_VERSION_MAJOR * HIP_MAJOR_UNIT +
                                  HIP_VERSION_MINOR * HIP_MINOR_UNIT + HIP_VERSION_PATCH,
               "the parts of the version");

#if HIP_VERSION_MAJOR >= 6
#define SAME_OFFSET(member)                                                                        \
  _Static_assert(offsetof(struct HipProperties, member) == offsetof(hipDeviceProp_t, member),      \
                 #member);
SAME_OFFSET(name)
SAME_OFFSET(gcnArchName)
_Static_assert(sizeof(struct HipProperties) == sizeof(hipDeviceProp_t), "the properties' size");
#else
// This header is too old to have these.
HipResult hipGetDevicePropertiesR0600(HipProperties *, int);
HipResult hipStreamGetDevice(HipStream, int *);
#endif

#define SAME_TYPE(Result, name, ...)                                                               \
  _Static_assert(__builtin_types_compatible_p(__typeof__(&(name)), __typeof__(hip.name)), #name);
HIP_FUNCTIONS(SAME_TYPE)
#endif
