// The maths builtins for any target, from libclc. The build links the two and keeps only these
// functions, which makes a library small enough to load for every compilation.
#include <gpucc/device/builtins.h>

#define ARGUMENTS_1 (x)
#define ARGUMENTS_2 (x, y)

// libclc's functions have OpenCL's overloaded names.
#define FROM_LIBCLC(T, builtin, name, arity)                                                       \
  __attribute__((overloadable)) T name __GPUCC_PARAMETERS_##arity(T);                              \
  __attribute__((flatten)) T builtin __GPUCC_PARAMETERS_##arity(T) {                               \
    return name ARGUMENTS_##arity;                                                                 \
  }

#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description)                                                            \
  FROM_LIBCLC(float, __gpucc_builtin_##name##f, name, arity)                                       \
  FROM_LIBCLC(double, __gpucc_builtin_##name, name, arity)
#define EXACT_MATHS(name, arity, intrinsic, description)
#include <gpucc/device/builtins.def>
