// Completes the operations in which the lanes of a warp wait for each other.
#include "codegen/cpu/device/warp.h"

#include "ir/device/reduce.h"

// A lane that polls may be on its way to where others converge, or may be waiting for one of them,
// and nothing tells which. They give it about a second, counted in turns of lanes. If that was not
// enough, this image has a kernel of the second kind, which must not pay that at every wait.
enum { LONG_PATIENCE = 1 << 26, SHORT_PATIENCE = 1 << 15 };
static uint32_t patience = LONG_PATIENCE;

static void give_to_all(Lane *lanes, uint32_t group, uint32_t result) {
  FOR_EACH_LANE(lane, group) {
    lanes[lane].exchange.result = result;
  }
}

static uint32_t lanes_with_value(const Lane *lanes, uint32_t group, uint32_t value) {
  uint32_t found = 0;
  FOR_EACH_LANE(lane, group) {
    found |= (uint32_t)(lanes[lane].exchange.value == value) << lane;
  }
  return found;
}

static uint32_t reduce(const Lane *lanes, uint32_t group) {
  const Exchange *first = &lanes[__builtin_ctz(group)].exchange;
  uint32_t result = first->value;
  FOR_EACH_LANE(lane, group & (group - 1)) {
    result = reduce_pair(first->operand, result, lanes[lane].exchange.value);
  }
  return result;
}

static void run_job(const Lane *lanes) {
  Job *jobs[WARP_SIZE];
  for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
    const Exchange *exchange = &lanes[lane].exchange;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    jobs[lane] = (Job *)((uintptr_t)exchange->operand << 32 | exchange->value);
  }
  jobs[0]->run(jobs);
}

static void deliver(Lane *lanes, uint32_t group, WarpOperation operation) {
  switch (operation) {
  case WARP_BARRIER:
    break;
  case WARP_SHUFFLE:
    // A lane outside the operation gives an undefined value on a GPU, and 0 here.
    FOR_EACH_LANE(lane, group) {
      uint32_t source = lanes[lane].exchange.operand % WARP_SIZE;
      lanes[lane].exchange.result = group >> source & 1 ? lanes[source].exchange.value : 0;
    }
    break;
  case WARP_BALLOT:
    give_to_all(lanes, group, lanes_with_value(lanes, group, 1));
    break;
  case WARP_MATCH:
    FOR_EACH_LANE(lane, group) {
      lanes[lane].exchange.result = lanes_with_value(lanes, group, lanes[lane].exchange.value);
    }
    break;
  case WARP_REDUCE:
    give_to_all(lanes, group, reduce(lanes, group));
    break;
  case WARP_JOB:
    run_job(lanes);
    break;
  }
}

static bool are_all_at_one_place(const Lane *lanes, uint32_t group) {
  uint32_t together = 0;
  FOR_EACH_LANE(lane, group) {
    together |= (uint32_t)(lanes[lane].state == lanes[0].state) << lane;
  }
  return together == ~0U;
}

// An operation completes when every living lane of its mask waits in one of its kind, with that
// mask. A job stands for an instruction that all 32 must run together.
static uint32_t complete_exchanges(const Warp *warp, Lane *lanes, const CpuChecks *checks) {
  uint32_t released = 0;
  for (uint32_t pending = warp->exchanging; pending != 0;) {
    const Exchange first = lanes[__builtin_ctz(pending)].exchange;
    uint32_t group = 0;
    FOR_EACH_LANE(lane, pending) {
      const Exchange *other = &lanes[lane].exchange;
      group |= (uint32_t)(other->mask == first.mask && other->operation == first.operation) << lane;
    }
    if (first.operation == WARP_JOB ? are_all_at_one_place(lanes, group)
                                    : (first.mask & warp->alive & ~group) == 0) {
      deliver(lanes, group, first.operation);
      released |= group;
      if (checks && first.operation == WARP_BARRIER) {
        checks->open_warp_barrier(warp->first_thread, group);
      }
    }
    pending &= ~group;
  }
  return released;
}

// The lanes that are furthest behind go first, because they may catch up with the others.
static uint32_t release_earliest(Lane *lanes, uint32_t waiting) {
  uint32_t place = UINT32_MAX;
  uint32_t group = 0;
  FOR_EACH_LANE(lane, waiting) {
    if (lanes[lane].exchange.operand < place) {
      place = lanes[lane].exchange.operand;
      group = 0;
    }
    group |= (uint32_t)(lanes[lane].exchange.operand == place) << lane;
  }
  give_to_all(lanes, group, group);
  return group;
}

static uint32_t complete_convergence(Warp *warp, Lane *lanes, uint32_t polling) {
  warp->patience_used += (uint32_t)__builtin_popcount(polling) * warp->warps_in_block;
  if (warp->patience_used < __atomic_load_n(&patience, __ATOMIC_RELAXED)) {
    uint32_t released = polling != 0 ? 0 : release_earliest(lanes, warp->converging);
    warp->patience_used = released == warp->converging ? 0 : warp->patience_used;
    return released;
  }
  __atomic_store_n(&patience, SHORT_PATIENCE, __ATOMIC_RELAXED);
  warp->patience_used = 0;
  for (uint32_t waiting = warp->converging; waiting != 0;) {
    waiting &= ~release_earliest(lanes, waiting);
  }
  return warp->converging;
}

uint32_t gpucc_cpu_release_lanes(Warp *warp, Lane *lanes, uint32_t polling,
                                 const CpuChecks *checks) {
  uint32_t released = complete_exchanges(warp, lanes, checks);
  if (released == 0 && warp->converging != 0) {
    released = complete_convergence(warp, lanes, polling);
  }
  warp->exchanging &= ~released;
  warp->converging &= ~released;
  return released;
}
