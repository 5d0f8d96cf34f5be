// One step of the builtin warp_reduce, for a target that has no instruction for the whole.
#ifndef IR_DEVICE_REDUCE_H
#define IR_DEVICE_REDUCE_H

#include <gpucc/device/constants.h>

static inline unsigned reduce_pair(unsigned operation, unsigned x, unsigned y) {
  switch (operation) {
  case __GPUCC_REDUCE_ADD:
    return x + y;
  case __GPUCC_REDUCE_MIN:
    return (int)x < (int)y ? x : y;
  case __GPUCC_REDUCE_MAX:
    return (int)x > (int)y ? x : y;
  case __GPUCC_REDUCE_UNSIGNED_MIN:
    return x < y ? x : y;
  case __GPUCC_REDUCE_UNSIGNED_MAX:
    return x > y ? x : y;
  case __GPUCC_REDUCE_AND:
    return x & y;
  case __GPUCC_REDUCE_OR:
    return x | y;
  default:
    return x ^ y;
  }
}

#endif
