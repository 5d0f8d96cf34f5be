// Declares each builtin of the table as __gpucc_builtin_<name>. The kernel language is written on
// these, and the back ends' device libraries define them.
#ifndef GPUCC_DEVICE_BUILTINS_H
#define GPUCC_DEVICE_BUILTINS_H

#define __GPUCC_PARAMETERS_1(T) (T x)
#define __GPUCC_PARAMETERS_2(T) (T x, T y)
#define __GPUCC_PARAMETERS_3(T) (T x, T y, T z)

#define BUILTIN(name, result, parameters, effect, description)                                     \
  result __gpucc_builtin_##name parameters __asm__("gpucc." #name);
#ifdef __GPUCC_COMMON_PART
#define __GPUCC_COMMON_ROWS
#define MATHS(name, arity, description)
#else
#define MATHS(name, arity, description)                                                            \
  float __gpucc_builtin_##name##f __GPUCC_PARAMETERS_##arity(float) __asm__("gpucc." #name "f");   \
  double __gpucc_builtin_##name __GPUCC_PARAMETERS_##arity(double) __asm__("gpucc." #name);
#endif
#define EXACT_MATHS(name, arity, intrinsic, description) MATHS(name, arity, description)
#include "builtins.def"

#endif
