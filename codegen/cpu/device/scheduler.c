// Runs the threads of one block as state machines. Each warp goes as far as it can, and the block's
// barrier opens when no thread can go on.
#include "codegen/cpu/device/warp.h"

// A lane that polls stops until the other warps have had a turn, and is then ready again.
static void run_warp(Thread *thread, Step *step, Warp *warp, Lane *lanes) {
  uint32_t polling = 0;
  while (warp->ready != 0) {
    FOR_EACH_LANE(lane, warp->ready) {
      __builtin_memcpy(thread->thread_index, lanes[lane].index, sizeof thread->thread_index);
      thread->number = warp->first_thread + lane;
      thread->exchange = &lanes[lane].exchange;
      if (thread->checks) {
        thread->checks->resume_thread(warp->first_thread + lane);
      }
      lanes[lane].state = step(thread, lanes[lane].state);
      END_OF_STEP();
      if (thread->checks) {
        thread->checks->suspend_thread();
      }
      Wait wait = lanes[lane].state & WAIT_MASK;
      warp->alive &= ~((uint32_t)(wait == WAIT_NONE) << lane);
      warp->exchanging |= (uint32_t)(wait == WAIT_WARP) << lane;
      warp->converging |= (uint32_t)(wait == WAIT_CONVERGE) << lane;
      warp->counting |= (uint32_t)(wait == WAIT_COUNT) << lane;
      polling |= (uint32_t)(wait == WAIT_POLL) << lane;
    }
    bool has_waiting = (warp->exchanging | warp->converging) != 0;
    warp->ready = has_waiting ? gpucc_cpu_release_lanes(warp, lanes, polling, thread->checks) : 0;
  }
  warp->ready = polling;
}

static void open_barrier(Warp *warps, uint32_t warp_count, Lane *lanes) {
  uint32_t sum = 0;
  for (const Warp *warp = warps; warp < warps + warp_count; warp++) {
    FOR_EACH_LANE(lane, warp->counting) {
      sum += lanes[warp->first_thread + lane].exchange.value;
    }
  }
  for (Warp *warp = warps; warp < warps + warp_count; warp++) {
    FOR_EACH_LANE(lane, warp->counting) {
      lanes[warp->first_thread + lane].exchange.result = sum;
    }
    warp->counting = 0;
    warp->ready = warp->alive;
  }
}

// Returns the number of warps.
static uint32_t start_threads(const Thread *thread, Warp *warps, Lane *lanes) {
  uint32_t count = 0;
  for (uint32_t z = 0; z < thread->block_size[2]; z++) {
    for (uint32_t y = 0; y < thread->block_size[1]; y++) {
      for (uint32_t x = 0; x < thread->row_length; x++) {
        lanes[count++] = (Lane){.state = STATE_START, .index = {x, y, z}};
      }
    }
  }
  uint32_t warp_count = (count + WARP_SIZE - 1) / WARP_SIZE;
  for (uint32_t i = 0; i < warp_count; i++) {
    uint32_t left = count - i * WARP_SIZE;
    uint32_t present = left < WARP_SIZE ? (1U << left) - 1 : ~0U;
    warps[i] = (Warp){.alive = present,
                      .ready = present,
                      .first_thread = i * WARP_SIZE,
                      .warps_in_block = warp_count};
  }
  return warp_count;
}

static CpuResult reason_for_stall(const Warp *warps, uint32_t warp_count, const Lane *lanes) {
  for (const Warp *warp = warps; warp < warps + warp_count; warp++) {
    FOR_EACH_LANE(lane, warp->exchanging) {
      if (lanes[warp->first_thread + lane].exchange.operation == WARP_JOB) {
        return CPU_INCOMPLETE_PRODUCT;
      }
    }
  }
  return CPU_DEADLOCK;
}

CpuResult gpucc_cpu_schedule(Thread *thread, Step *step) {
  Lane lanes[CPU_MAX_BLOCK_THREADS];
  Warp warps[CPU_MAX_BLOCK_THREADS / WARP_SIZE];
  uint32_t warp_count = start_threads(thread, warps, lanes);
  // A thread may be polling for a block that has failed.
  while (!*thread->stop) {
    Warp any = {0};
    for (uint64_t i = 0; i < warp_count; i++) {
      run_warp(thread, step, &warps[i], &lanes[i * WARP_SIZE]);
      any.alive |= warps[i].alive;
      any.ready |= warps[i].ready;
      any.exchanging |= warps[i].exchanging;
    }
    if (any.ready != 0) {
      continue;
    }
    if (any.alive == 0 || any.exchanging != 0) {
      return any.alive == 0 ? CPU_FINISHED : reason_for_stall(warps, warp_count, lanes);
    }
    if (thread->checks) {
      thread->checks->open_barrier();
    }
    open_barrier(warps, warp_count, lanes);
  }
  return CPU_FINISHED;
}
