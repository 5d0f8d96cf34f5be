// The fast family, on OpenCL's native functions.
#include <gpucc/device/builtins.h>

#define NATIVE(name, length)                                                                       \
  float native_##name(float x) __asm__("_Z" #length "__spirv_ocl_native_" #name "f");              \
  float __gpucc_builtin_fast_##name##f(float x) {                                                  \
    return native_##name(x);                                                                       \
  }
NATIVE(exp2, 23)
NATIVE(log2, 23)
NATIVE(sin, 22)
NATIVE(cos, 22)

float native_divide(float x, float y) __asm__("_Z25__spirv_ocl_native_divideff");
float __gpucc_builtin_fast_dividef(float x, float y) {
  return native_divide(x, y);
}
