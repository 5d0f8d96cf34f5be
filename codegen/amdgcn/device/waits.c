// Barriers and warp operations, for the lanes that are together at the call. Where a wavefront has
// 64 lanes, each half of it is a warp.
#include "codegen/amdgcn/device/processor.h"
#include "ir/device/lanes.h"
#include "ir/device/reduce.h"

#include <gpucc/device/builtins.h>

#include <stdint.h>

#define SHARED __attribute__((address_space(3)))

// One bit for each lane of the wavefront.
typedef uint64_t Lanes;

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (Lanes rest = (lanes), lane = 0; rest != 0 && ((lane) = __builtin_ctzl(rest), true);         \
       rest &= rest - 1)

static Lanes lanes_where(bool condition) {
  return __builtin_amdgcn_ballot_w64(condition);
}

static unsigned wavefront_lane(void) {
  unsigned low = __builtin_amdgcn_mbcnt_lo(~0U, 0);
  return wavefront_size() == WARP_SIZE ? low : __builtin_amdgcn_mbcnt_hi(~0U, low);
}

static unsigned own_lane(void) {
  return wavefront_lane() % WARP_SIZE;
}

static unsigned start_of_warp(void) {
  return wavefront_size() == WARP_SIZE ? 0 : wavefront_lane() & WARP_SIZE;
}

static unsigned in_own_warp(Lanes lanes) {
  return (unsigned)(start_of_warp() == 0 ? lanes : lanes >> WARP_SIZE);
}

// All lanes must name the same one.
static unsigned value_of_lane(unsigned value, unsigned lane) {
  return (unsigned)__builtin_amdgcn_readlane((int)value, (int)lane);
}

// ---- Threads' indices. They are here because they show which waits only some threads reach ----

#define THREAD_INDEX(axis)                                                                         \
  unsigned __gpucc_builtin_thread_index_##axis(void) {                                             \
    return __builtin_amdgcn_workitem_id_##axis();                                                  \
  }
THREAD_INDEX(x)
THREAD_INDEX(y)
THREAD_INDEX(z)

// ---- Barriers ----

// A wavefront that has ended no longer counts.
void __gpucc_builtin_block_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Any thread may have returned, so none in particular can be the one to clear the count.
unsigned __gpucc_builtin_block_count(unsigned predicate) {
  static SHARED unsigned count __attribute__((loader_uninitialized));
  unsigned own = (unsigned)__builtin_popcountl(lanes_where(predicate != 0));
  bool leads = wavefront_lane() == (unsigned)__builtin_ctzl(lanes_where(true));
  if (leads) {
    __scoped_atomic_store_n(&count, 0, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  }
  __gpucc_builtin_block_barrier();
  if (leads) {
    __scoped_atomic_fetch_add(&count, own, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  }
  __gpucc_builtin_block_barrier();
  unsigned total = __scoped_atomic_load_n(&count, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __gpucc_builtin_block_barrier();
  return total;
}

// The lanes are in step already. This only keeps the compiler from moving their accesses.
void __gpucc_builtin_warp_barrier(unsigned mask) {
  (void)mask;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// ---- Exchanges ----

static unsigned read_lane(unsigned mask, unsigned value, unsigned source_lane) {
  (void)mask;
  unsigned source = start_of_warp() | source_lane;
  if (generation() >= FIRST_WITH_PERMUTATIONS) {
    return (unsigned)__builtin_amdgcn_ds_bpermute((int)(source * sizeof value), (int)value);
  }
  unsigned result = 0;
  FOR_EACH_LANE(lane, lanes_where(true)) {
    unsigned offered = value_of_lane(value, lane);
    result = lane == source ? offered : result;
  }
  return result;
}

DEFINE_SHUFFLES

unsigned __gpucc_builtin_ballot(unsigned mask, unsigned predicate) {
  return in_own_warp(lanes_where(predicate != 0)) & mask;
}

unsigned __gpucc_builtin_active_mask(void) {
  return in_own_warp(lanes_where(true));
}

// One round for each different value. All lanes take all rounds.
unsigned __gpucc_builtin_match(unsigned mask, unsigned value) {
  unsigned result = 0;
  for (Lanes rest = lanes_where(true); rest != 0;) {
    bool is_same = value == value_of_lane(value, __builtin_ctzl(rest));
    Lanes same = lanes_where(is_same);
    result = is_same ? in_own_warp(same) : result;
    rest &= ~same;
  }
  return result & mask;
}

unsigned __gpucc_builtin_warp_reduce(unsigned mask, unsigned value, unsigned operation) {
  unsigned members = __gpucc_builtin_ballot(mask, 1);
  unsigned result = value;
  if (lanes_where(members != ~0U) == 0) {
#pragma unroll
    for (unsigned flip = 1; flip < WARP_SIZE; flip *= 2) {
      result = reduce_pair(operation, result, read_lane(mask, result, own_lane() ^ flip));
    }
    return result;
  }
  Lanes others = (Lanes)(members & ~(1U << own_lane())) << start_of_warp();
  FOR_EACH_LANE(lane, lanes_where(true)) {
    unsigned combined = reduce_pair(operation, result, value_of_lane(value, lane));
    result = others >> lane & 1 ? combined : result;
  }
  return result;
}
