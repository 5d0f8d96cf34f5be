// The loops over a pack's lanes that the element-wise operators share. The choice of the operator
// stays outside them, where it costs one branch for each pack.
#ifndef LIBS_ARRAY_KERNELS_OPERATORS_H
#define LIBS_ARRAY_KERNELS_OPERATORS_H

#include "options.h"

#include <gpucc/array_kernels.h>

// The formula has the inputs as `a` and `b`, of the type Wide.
#define LANE_CASE(label, Type, Wide, formula)                                                      \
  case label:                                                                                      \
    GPUCC_UNROLLED(lane, lanes) {                                                                  \
      [[maybe_unused]] Wide a = (Wide)GPUCC_LANE(Type, &inputs[0], lane);                          \
      [[maybe_unused]] Wide b = (Wide)GPUCC_LANE(Type, &inputs[1], lane);                          \
      GPUCC_SET_LANE(Type, result, lane, formula);                                                 \
    }                                                                                              \
    break;

#endif
