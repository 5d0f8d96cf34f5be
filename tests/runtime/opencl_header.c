// The runtime's own declarations agree with Khronos's headers.
// RUN: %cc -I%root -fsyntax-only %s
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include "runtime/opencl/api.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
OPENCL_CONSTANTS(SAME_VALUE)

#define SAME_TYPE(result, name, ...)                                                               \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);
OPENCL_FUNCTIONS(SAME_TYPE)
OPENCL_USM_FUNCTIONS(SAME_TYPE)
