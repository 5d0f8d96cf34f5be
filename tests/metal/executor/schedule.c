// Decides who runs. A thread runs until it waits, and a SIMD group until it is at a barrier or has
// polled. A threadgroup runs to its end, unless it polls so long that it may be waiting for
// another.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/fibre.h"
#include "tests/metal/executor/run.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RESIDENT_GROUPS = 256, TURNS_OF_A_GROUP = 1024, JUNK_BYTE = 0xcd };

typedef enum { IS_POLLING, IS_AT_BARRIER, HAS_ENDED } Progress;

typedef struct {
  Group *resident[MAX_RESIDENT_GROUPS];
  unsigned resident_count;
  uint64_t next[3]; // counted in the order of running
} Grid;

static uint64_t in_order(uint64_t index, uint64_t count) {
  return run.is_reversed ? count - 1 - index : index;
}

// ---- SIMD groups ----

static const Thread *earliest_lane(const SimdGroup *simd) {
  const Thread *earliest = simd->lanes;
  for (unsigned i = 1; i < simd->lane_count; i++) {
    earliest = simd->lanes[i].rank < earliest->rank ? &simd->lanes[i] : earliest;
  }
  return earliest;
}

static void release_lanes(SimdGroup *simd, uint64_t rank) {
  simd->active = 0;
  for (unsigned i = 0; i < simd->lane_count; i++) {
    if (simd->lanes[i].rank == rank) {
      simd->active |= 1U << i;
      simd->offers[i] = simd->lanes[i].offer;
    }
  }
  for (unsigned i = 0; i < simd->lane_count && !run.has_failed; i++) {
    unsigned lane = in_order(i, simd->lane_count);
    if (simd->active >> lane & 1) {
      resume_thread(&simd->lanes[lane]);
    }
  }
}

static Progress run_simd_group(SimdGroup *simd) {
  uint64_t polls = run.polls;
  for (;;) {
    const Thread *earliest = earliest_lane(simd);
    if (earliest->state != THREAD_WAITS) {
      return earliest->state == THREAD_ENDED ? HAS_ENDED : IS_AT_BARRIER;
    }
    if (run.polls != polls || run.has_failed) {
      return IS_POLLING;
    }
    release_lanes(simd, earliest->rank);
  }
}

// ---- Threadgroups ----

static void pass_barrier(Group *group) {
  const Thread *waiting = group->threads;
  while (waiting->state != THREAD_AT_BARRIER) {
    waiting++;
  }
  uint64_t rank = waiting->rank;
  for (unsigned i = 0; i < run.thread_count && !run.has_failed; i++) {
    Thread *thread = &group->threads[i];
    if (thread->rank != rank) {
      blame(thread, thread->state == THREAD_AT_BARRIER
                        ? "is at another barrier than the rest of its threadgroup"
                        : "skips a barrier at which others wait");
    }
    thread->state = THREAD_WAITS;
  }
}

// Returns whether it has ended.
static bool run_group(Group *group) {
  for (unsigned turns = 0; turns < TURNS_OF_A_GROUP && !run.has_failed;) {
    unsigned counts[HAS_ENDED + 1] = {0};
    uint64_t polls = run.polls;
    for (unsigned i = 0; i < run.simd_group_count; i++) {
      counts[run_simd_group(&group->simd_groups[in_order(i, run.simd_group_count)])]++;
    }
    if (counts[HAS_ENDED] == run.simd_group_count) {
      return true;
    }
    if (counts[IS_POLLING] == 0 && !run.has_failed) {
      pass_barrier(group);
    }
    turns += run.polls != polls;
  }
  return false;
}

static Group *create_group(const uint64_t *counted) {
  size_t size = sizeof(Group) + run.thread_count * sizeof(Thread);
  Group *group = malloc(size + run.group_bytes);
  if (!group) {
    return NULL;
  }
  group->memory = memset((char *)group + size, JUNK_BYTE, run.group_bytes);
  for (unsigned axis = 0; axis < 3; axis++) {
    group->position[axis] = in_order(counted[axis], run.dispatch->groups[axis]);
  }
  for (unsigned i = 0; i < run.thread_count; i++) {
    group->threads[i] = (Thread){.group = group, .index = i};
    SimdGroup *simd = &group->simd_groups[i / EXECUTOR_SIMD_WIDTH];
    simd->lanes = &group->threads[i - i % EXECUTOR_SIMD_WIDTH];
    simd->lane_count = i % EXECUTOR_SIMD_WIDTH + 1;
  }
  return group;
}

// ---- The grid ----

static bool can_start_group(const Grid *grid) {
  return grid->next[2] < run.dispatch->groups[2] && grid->resident_count < MAX_RESIDENT_GROUPS &&
         (grid->resident_count + 1) * run.thread_count <= MAX_STACKS && !run.has_failed;
}

static void advance(uint64_t *position) {
  for (unsigned axis = 0; ++position[axis] == run.dispatch->groups[axis] && axis < 2; axis++) {
    position[axis] = 0;
  }
}

// Returns whether it has ended. Otherwise it becomes resident.
static bool give_turn(Grid *grid, Group *group) {
  if (run_group(group)) {
    free(group);
    return true;
  }
  grid->resident[grid->resident_count++] = group;
  return false;
}

static void start_groups(Grid *grid) {
  while (can_start_group(grid)) {
    Group *group = create_group(grid->next);
    if (!group) {
      run.has_failed = !FAIL(run.error, "out of memory");
      return;
    }
    advance(grid->next);
    if (!give_turn(grid, group)) {
      return;
    }
  }
}

static void continue_groups(Grid *grid) {
  unsigned count = grid->resident_count;
  grid->resident_count = 0;
  for (unsigned i = 0; i < count; i++) {
    give_turn(grid, grid->resident[i]);
  }
}

bool run_grid(void) {
  Grid grid = {0};
  while (can_start_group(&grid) || (grid.resident_count > 0 && !run.has_failed)) {
    start_groups(&grid);
    continue_groups(&grid);
  }
  for (unsigned i = 0; i < grid.resident_count; i++) {
    free(grid.resident[i]);
  }
  return !run.has_failed;
}
