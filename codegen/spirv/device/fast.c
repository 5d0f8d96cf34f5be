// The fast family, on the driver's own functions, which its maker has tuned. OpenCL's `native_`
// forms have no bound on their error, and in Intel's runtime for CPUs they are good to 13 bits.
#include <gpucc/device/builtins.h>

#define FROM_OPENCL(name, length)                                                                  \
  float opencl_##name(float x) __asm__("_Z" #length "__spirv_ocl_" #name "f");                     \
  float __gpucc_builtin_fast_##name##f(float x) {                                                  \
    return opencl_##name(x);                                                                       \
  }
FROM_OPENCL(exp2, 16)
FROM_OPENCL(log2, 16)
FROM_OPENCL(sin, 15)
FROM_OPENCL(cos, 15)
