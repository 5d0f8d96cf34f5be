// Kernels test_<name> and test_<name>f for each row of functions.def.
#ifndef TESTS_RUN_MATHS_KERNELS_H
#define TESTS_RUN_MATHS_KERNELS_H

#include "sample.h"

// Both results are used, so that a library may share their work.
#define ONE_OF_PAIR(T, name, pair, index)                                                          \
  static T name(T x) {                                                                             \
    T results[2];                                                                                  \
    pair(x, &results[0], &results[1]);                                                             \
    return isnan(results[1 - (index)]) ? NAN : results[index];                                     \
  }
#define PAIR(name)                                                                                 \
  ONE_OF_PAIR(float, name##_sinf, name##f, 0)                                                      \
  ONE_OF_PAIR(float, name##_cosf, name##f, 1)                                                      \
  ONE_OF_PAIR(double, name##_sin, name, 0)                                                         \
  ONE_OF_PAIR(double, name##_cos, name, 1)
PAIR(sincos)
PAIR(sincospi)

#define KERNEL(T, member, function, arguments)                                                     \
  __global__ void test_##function(const Sample *samples, Outcome *outcomes) {                      \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    NAME_ARGUMENTS(T, samples[i].member, samples[i].n);                                            \
    outcomes[i].member = function arguments;                                                       \
  }
#define EXACT(name, arguments)                                                                     \
  KERNEL(float, narrow, name##f, arguments)                                                        \
  KERNEL(double, wide, name, arguments)
#define FUNCTION(name, arguments, reference, float_ulps, double_ulps) EXACT(name, arguments)
#include "functions.def"

#endif
