// Warp operations where a warp is one group of lanes. Each takes the place of the builtin whose
// name it ends with.
#include "ir/device/lanes.h"

// See ir/lanes/vectors.h.
__attribute__((const)) unsigned gpucc_lane_number(void);
unsigned gpucc_read_lane(unsigned value, unsigned source);
unsigned gpucc_ballot_lanes(bool passes);

// As with the scheduler, a lane outside the operation gives 0.
#define DEFINE_LANE_SHUFFLE(name, find_source)                                                     \
  unsigned gpucc_lanes_##name(unsigned mask, unsigned value, unsigned operand, unsigned width) {   \
    unsigned source = find_source(gpucc_lane_number(), operand, width) % WARP_SIZE;                \
    unsigned result = gpucc_read_lane(value, source);                                              \
    return mask >> source & 1 ? result : 0;                                                        \
  }
DEFINE_LANE_SHUFFLE(shuffle, source_by_index)
DEFINE_LANE_SHUFFLE(shuffle_up, source_up)
DEFINE_LANE_SHUFFLE(shuffle_down, source_down)
DEFINE_LANE_SHUFFLE(shuffle_xor, source_xor)

unsigned gpucc_lanes_ballot(unsigned mask, unsigned predicate) {
  return gpucc_ballot_lanes(predicate != 0) & mask;
}

unsigned gpucc_lanes_active_mask(void) {
  return gpucc_ballot_lanes(true);
}
