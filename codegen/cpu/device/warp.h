// A warp as the scheduler sees it, and the completion of the operations that its lanes wait in.
#ifndef CODEGEN_CPU_DEVICE_WARP_H
#define CODEGEN_CPU_DEVICE_WARP_H

#include "codegen/cpu/device/thread.h"

typedef struct {
  uint32_t state;
  uint32_t index[3];
  Exchange exchange;
} Lane;

typedef struct {
  uint32_t alive, ready, exchanging, converging, counting; // sets of lanes
  uint32_t patience_used;                                  // see warp.c
  uint32_t first_thread, warps_in_block;
} Warp;

#define FOR_EACH_LANE(lane, set)                                                                   \
  for (uint32_t rest = (set), lane = 0;                                                            \
       rest != 0 && ((lane) = (uint32_t)__builtin_ctz(rest), true); rest &= rest - 1)

// For when no lane of a warp is running. Gives their results to those that can go on, and returns
// them. The lanes of `polling` will run again without it.
uint32_t gpucc_cpu_release_lanes(Warp *warp, Lane *lanes, uint32_t polling,
                                 const CpuChecks *checks);

#endif
