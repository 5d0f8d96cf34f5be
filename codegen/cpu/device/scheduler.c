// Runs the threads of one block as state machines. Each warp goes as far as it can, and the block's
// barrier opens when no thread can go on.
#include "codegen/cpu/device/thread.h"

#include <stdbool.h>

typedef struct {
  uint32_t state;
  uint32_t index[3];
  Exchange exchange;
} Lane;

// Each is a set of lanes.
typedef struct {
  uint32_t alive, ready, exchanging;
} Warp;

#define FOR_EACH_LANE(lane, set)                                                                   \
  for (uint32_t rest = (set), lane = 0;                                                            \
       rest != 0 && ((lane) = (uint32_t)__builtin_ctz(rest), true); rest &= rest - 1)

// A lane outside the operation gives an undefined value on a GPU, and 0 here.
static void deliver(Lane *lanes, uint32_t group) {
  FOR_EACH_LANE(lane, group) {
    Exchange *exchange = &lanes[lane].exchange;
    uint32_t source = exchange->source_lane;
    exchange->result = group >> source & 1 ? lanes[source].exchange.value : 0;
  }
}

// An operation completes when every living lane of its mask waits with that mask. Returns the lanes
// that can go on.
static uint32_t complete_exchanges(const Warp *warp, Lane *lanes) {
  uint32_t released = 0;
  for (uint32_t pending = warp->exchanging; pending != 0;) {
    uint32_t mask = lanes[__builtin_ctz(pending)].exchange.mask;
    uint32_t group = 0;
    FOR_EACH_LANE(lane, pending) {
      group |= (uint32_t)(lanes[lane].exchange.mask == mask) << lane;
    }
    if ((mask & warp->alive & ~group) == 0) {
      deliver(lanes, group);
      released |= group;
    }
    pending &= ~group;
  }
  return released;
}

// A lane that polls stops until the other warps have had a turn, and is then ready again.
static void run_warp(Thread *thread, Step *step, Warp *warp, Lane *lanes, uint64_t first_number) {
  uint32_t polling = 0;
  while (warp->ready != 0) {
    FOR_EACH_LANE(lane, warp->ready) {
      __builtin_memcpy(thread->thread_index, lanes[lane].index, sizeof thread->thread_index);
      thread->number = first_number + lane;
      thread->exchange = &lanes[lane].exchange;
      lanes[lane].state = step(thread, lanes[lane].state);
      END_OF_STEP();
      Wait wait = lanes[lane].state & WAIT_MASK;
      warp->alive &= ~((uint32_t)(wait == WAIT_NONE) << lane);
      warp->exchanging |= (uint32_t)(wait == WAIT_WARP) << lane;
      polling |= (uint32_t)(wait == WAIT_POLL) << lane;
    }
    warp->ready = complete_exchanges(warp, lanes);
    warp->exchanging &= ~warp->ready;
  }
  warp->ready = polling;
}

// Returns the number of warps.
static uint32_t start_threads(const Thread *thread, Warp *warps, Lane *lanes) {
  uint32_t count = 0;
  for (uint32_t z = 0; z < thread->block_size[2]; z++) {
    for (uint32_t y = 0; y < thread->block_size[1]; y++) {
      for (uint32_t x = 0; x < thread->block_size[0]; x++) {
        lanes[count++] = (Lane){.state = STATE_START, .index = {x, y, z}};
      }
    }
  }
  uint32_t warp_count = (count + WARP_SIZE - 1) / WARP_SIZE;
  for (uint32_t i = 0; i < warp_count; i++) {
    uint32_t left = count - i * WARP_SIZE;
    uint32_t present = left < WARP_SIZE ? (1U << left) - 1 : ~0U;
    warps[i] = (Warp){.alive = present, .ready = present};
  }
  return warp_count;
}

CpuResult gpucc_cpu_schedule(Thread *thread, Step *step) {
  Lane lanes[CPU_MAX_BLOCK_THREADS];
  Warp warps[CPU_MAX_BLOCK_THREADS / WARP_SIZE];
  uint32_t warp_count = start_threads(thread, warps, lanes);
  // A thread may be polling for a block that has failed.
  while (!*thread->stop) {
    Warp any = {0};
    for (uint64_t i = 0; i < warp_count; i++) {
      run_warp(thread, step, &warps[i], &lanes[i * WARP_SIZE], i * WARP_SIZE);
      any.alive |= warps[i].alive;
      any.ready |= warps[i].ready;
      any.exchanging |= warps[i].exchanging;
    }
    if (any.ready != 0) {
      continue;
    }
    if (any.alive == 0 || any.exchanging != 0) {
      return any.alive == 0 ? CPU_FINISHED : CPU_DEADLOCK;
    }
    for (uint32_t i = 0; i < warp_count; i++) {
      warps[i].ready = warps[i].alive;
    }
  }
  return CPU_FINISHED;
}
