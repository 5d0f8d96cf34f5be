// Operations on any group of a warp's lanes, made of shuffles. The number of steps is fixed, so
// several groups may be at one call.
#ifndef IR_DEVICE_GROUPS_H
#define IR_DEVICE_GROUPS_H

#include "ir/device/lanes.h"
#include "ir/device/reduce.h"

#include <gpucc/device/builtins.h>

#define ALL_LANES (~0U)

static inline unsigned from_lane(unsigned lane, unsigned value) {
  return __gpucc_builtin_shuffle(ALL_LANES, value, lane, WARP_SIZE);
}

static inline unsigned match_in_group(unsigned group, unsigned value) {
  unsigned alike = 0;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    alike |= (unsigned)(from_lane(lane, value) == value) << lane;
  }
  return alike & group;
}

// The group is a linked list. At each step a lane takes in its successor's part, and its successor.
static inline unsigned reduce_in_group(unsigned group, unsigned lane, unsigned value,
                                       unsigned operation) {
  unsigned next = (unsigned)__builtin_ctzg(group & ~1U << lane, WARP_SIZE);
  for (unsigned span = 1; span < WARP_SIZE; span *= 2) {
    unsigned source = next < WARP_SIZE ? next : lane;
    unsigned part = from_lane(source, value);
    value = next < WARP_SIZE ? reduce_pair(operation, value, part) : value;
    next = from_lane(source, next);
  }
  return from_lane((unsigned)__builtin_ctzg(group, (int)lane), value);
}

#endif
