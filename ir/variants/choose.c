// The cost model. Merging pays in two ways:
//
// - A short kernel waits for memory, or for its blocks to start. Each thread should then have
//   enough bytes on their way at once, whatever it shares.
// - A long one gains only what its lanes share, and loses if they crowd each other out of the
//   cache.
//
// Either way the merged grid must still fill the device, which is for the launch to tell. So there
// may be several variants, each of which asks less than the one before.
#include "ir/variants/workload.h"

#include <math.h>

// Estimated gains: of a doubling of the lanes, and of all of them together.
static const double WORTH_DOUBLING = 1.06;
static const double WORTH_MORE_REGISTERS = 1.4;
static const double WORTH_MERGING = 1.15;
static const double WORTH_IDLE_UNITS = 1.8;

enum {
  MAX_SHORT_WORK = 1000,  // of all lanes together
  MAX_WORK_OF_LANE = 240, // with more, a short kernel waits for nothing
  MAX_MASKED_WORK = 60,   // unless it is the lesser part
  MAX_BLOCKS_FACTOR = 8,
  FINE_LANES = 4, // for a grid that is too small for more
  STRIDED_PENALTY = 8,
};

typedef struct {
  Draft *general;
  const Costs *costs;
  Draft probe; // merged along both axes, to be measured
  Workload workload;
  Motives motives;
  bool can_merge[MERGED_AXES];
  Plans offers;
} Chooser;

static Plan merging_plan(const Chooser *chooser, Merging merging, unsigned along_x,
                         unsigned along_y) {
  return (Plan){.merging = merging,
                .factors = {along_x, along_y},
                .is_apart = merging == MERGE_THREADS || chooser->motives.needs_apart,
                .aligns_pointers = true,
                .aligns_strides = merging == MERGE_THREADS};
}

static bool fits(const Chooser *chooser, const Plan *plan, double share_of_registers) {
  Draft sized = chooser->probe;
  sized.plan = *plan;
  return lanes_of(plan) <= chooser->costs->max_lanes &&
         registers_for(&chooser->workload, plan) <=
             share_of_registers * chooser->costs->max_registers &&
         merged_shared_bytes(&sized) <= chooser->costs->max_shared_bytes;
}

static void add_offer(Chooser *chooser, Plan plan) {
  FOR_EACH (known, chooser->offers) {
    if (chooser->costs->variety == VARIETY_FEW || equal(name_of_plan(known), name_of_plan(&plan))) {
      return;
    }
  }
  PUSH(chooser->offers, plan);
}

// A thin grid would leave most lanes of its last blocks idle.
static void offer(Chooser *chooser, Plan plan, unsigned threads_per_unit) {
  unsigned min_tiles = chooser->workload.has_inner_guard ? 8 : 4;
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (plan.factors[axis] > 1) {
      add_condition(&plan.advice, FATBIN_MIN_BLOCKS, axis,
                    (uint64_t)min_tiles * plan.factors[axis]);
    }
  }
  // The rest of the grid must hide the time that some threads take: at an edge, to go through many
  // lanes one by one, or in a last wave that is not full.
  if (chooser->workload.strides_over_grid ||
      (chooser->workload.has_inner_guard && lanes_of(&plan) > FINE_LANES)) {
    threads_per_unit = 3 * chooser->costs->threads_per_unit;
  }
  add_condition(&plan.advice, FATBIN_MIN_THREADS_PER_UNIT, 0, threads_per_unit);
  if (chooser->motives.has_dynamic_shared) {
    add_condition(&plan.advice, FATBIN_MAX_SHARED_BYTES, 0,
                  2 * chooser->costs->max_shared_bytes / lanes_of(&plan));
  }
  add_offer(chooser, plan);
}

// A little under what the device holds, as grids are often a power of two and devices are not.
static unsigned full_wave(const Chooser *chooser) {
  return chooser->costs->threads_per_unit * 7 / 8;
}

// ---- What the accesses allow ----

// The most lanes along an axis that one wide access serves. Neighbouring threads' narrow accesses
// would be spread over more memory, so this is 1 unless most become wide.
static unsigned widest_factor(const Chooser *chooser, unsigned axis) {
  unsigned widest = 0;
  int balance = 0;
  FOR_EACH (access, chooser->workload.traffic) {
    bool is_wide = access->widening & (WIDE_ALONG_X << axis) && !access->is_masked;
    if (is_wide) {
      widest = larger(widest, axis == 0 ? access->stride : access->size);
    }
    bool is_hurt =
        axis == 0 && (access->pattern == PATTERN_DENSE || access->pattern == PATTERN_COMPUTED);
    balance += is_wide ? 1 : -is_hurt;
  }
  bool is_possible = chooser->probe.is_adjacent[axis] && balance > 0;
  return is_possible ? 1U << (31 - __builtin_clz(WIDEST_ACCESS / smaller(widest, WIDEST_ACCESS)))
                     : 1;
}

static bool is_strided(const Traffic *access) {
  return access->pattern == PATTERN_STRIDED;
}

// More lanes would need more of the cache than a unit has.
static bool relies_on_cache(const Traffic *access) {
  return is_strided(access) || access->is_repeated ||
         (access->is_in_loop && access->pattern == PATTERN_GATHERED);
}

static void find_free_axes(Chooser *chooser) {
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    chooser->can_merge[axis] = chooser->motives.uses_axis[axis];
    FOR_EACH (access, chooser->workload.traffic) {
      bool is_cured = axis == 1 && access->widening & WIDE_ALONG_Y && !access->is_in_loop;
      if (access->spread & (SPREAD_X << axis) && relies_on_cache(access) && !is_cured) {
        chooser->can_merge[axis] = false;
      }
    }
  }
}

// ---- Short kernels ----

static unsigned lanes_for_bytes(const Chooser *chooser, unsigned wanted) {
  unsigned lanes = 1;
  while (lanes * larger(chooser->workload.streamed_bytes, 1) < wanted) {
    lanes *= 2;
  }
  return lanes;
}

// Narrow loads take longer to issue, and a block that waits at a barrier issues none. So more of
// them should be on their way.
static unsigned lanes_for_blocks(const Chooser *chooser) {
  enum { ENOUGH = 4 };
  bool has_narrow_loads = false;
  bool has_sparse_stores = false;
  FOR_EACH (access, chooser->workload.traffic) {
    has_narrow_loads |= access->widening != WIDE_ALREADY;
    has_sparse_stores |= !access->is_load && access->stride > access->size;
  }
  unsigned wanted = chooser->costs->bytes_in_flight;
  unsigned lanes = lanes_for_bytes(chooser, wanted);
  if (has_narrow_loads && (lanes < ENOUGH || chooser->probe.is_cooperative)) {
    lanes = lanes_for_bytes(chooser, 2 * wanted);
  }
  // The cache must keep a line until all of it is written, and a masked loop is not unrolled.
  if (has_sparse_stores && has_narrow_loads) {
    return smaller(lanes, 2);
  }
  return smaller(lanes, chooser->workload.strides_over_grid ? ENOUGH : MAX_BLOCKS_FACTOR);
}

// Halves factors, y's first, until a plan fits. Returns whether it still merges anything.
static bool shrink_to_fit(const Chooser *chooser, Plan *plan, double max_work) {
  while (lanes_of(plan) > 1 &&
         (!fits(chooser, plan, 1) || total_for(&chooser->workload.work, plan) > max_work)) {
    plan->factors[plan->factors[1] > 1] /= 2;
  }
  return lanes_of(plan) > 1;
}

// A thread that does little gains as soon as the grid has a few waves.
static void offer_short(Chooser *chooser, Plan plan) {
  const Workload *workload = &chooser->workload;
  bool is_cooperative = chooser->probe.is_cooperative;
  if (shrink_to_fit(chooser, &plan, is_cooperative ? INFINITY : MAX_SHORT_WORK) &&
      (is_cooperative || total_for(&workload->work, &plan) <= MAX_WORK_OF_LANE * lanes_of(&plan))) {
    bool is_light = is_cooperative || !workload->has_inner_guard;
    unsigned wave = full_wave(chooser);
    // The cache's rate, and not its delay, limits a gather.
    FOR_EACH (access, workload->traffic) {
      wave = access->pattern == PATTERN_GATHERED ? 2 * full_wave(chooser) : wave;
    }
    offer(chooser, plan, is_light ? smaller(wave, 4 * wave / lanes_of(&plan)) : wave);
  }
}

static void choose_for_short(Chooser *chooser) {
  const Workload *workload = &chooser->workload;
  const bool *can_merge = chooser->can_merge;
  unsigned lanes = lanes_for_bytes(chooser, chooser->costs->bytes_in_flight);
  if (!can_merge[0]) {
    unsigned down = widest_factor(chooser, 1);
    if (can_merge[1] && down > 1) {
      offer_short(chooser, merging_plan(chooser, MERGE_THREADS, 1, smaller(2 * down, MAX_FACTOR)));
    }
    return;
  }
  // A row of a two-dimensional block is short.
  bool has_rows = can_merge[1] && chooser->probe.is_adjacent[1];
  unsigned across = smaller(widest_factor(chooser, 0), has_rows ? 4 : MAX_FACTOR);
  if (across > 1) {
    offer_short(chooser, merging_plan(chooser, MERGE_THREADS, across,
                                      has_rows ? larger(lanes / across, 1) : 1));
  }
  lanes = lanes_for_blocks(chooser);
  if (has_rows && workload->shares_rows && lanes > 2) {
    offer_short(chooser, merging_plan(chooser, MERGE_THREADS, 1, lanes));
    offer_short(chooser, merging_plan(chooser, MERGE_THREADS, 1, FINE_LANES));
    return;
  }
  offer_short(chooser,
              merging_plan(chooser, MERGE_BLOCKS, has_rows ? smaller(lanes, 4) : lanes, 1));
}

// ---- Long kernels ----

static double time_of_access(const Chooser *chooser, const Traffic *access, const Plan *plan) {
  double time = access->runs * chooser->costs->load_cost * copies_for(plan, access->spread);
  bool is_threads = plan->merging == MERGE_THREADS;
  if (is_strided(access)) {
    time *= STRIDED_PENALTY;
  }
  if (is_threads && access->widening & WIDE_ALONG_X && plan->factors[0] > 1) {
    time *= 0.5 + 0.5 / plan->factors[0]; // The bytes are as many.
  } else if (is_threads && access->widening & WIDE_BY_ITSELF) {
    time /= 2;
  }
  return time;
}

static double time_for_each_lane(const Chooser *chooser, const Plan *plan) {
  double time = total_for(&chooser->workload.work, plan);
  FOR_EACH (access, chooser->workload.traffic) {
    time += time_of_access(chooser, access, plan);
  }
  return time / lanes_of(plan);
}

static double gain_of(const Chooser *chooser, const Plan *plan) {
  Plan single = *plan;
  single.factors[0] = single.factors[1] = 1;
  return time_for_each_lane(chooser, &single) / time_for_each_lane(chooser, plan);
}

// Doubles the factor that gains most, while that is worth it.
static Plan grow(const Chooser *chooser, Plan plan, unsigned max_across, unsigned max_lanes) {
  Plan best = plan;
  double best_gain = gain_of(chooser, &plan) * WORTH_DOUBLING;
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    Plan next = plan;
    next.factors[axis] *= 2;
    bool is_allowed = chooser->can_merge[axis] && lanes_of(&next) <= max_lanes &&
                      next.factors[axis] <= (axis == 0 ? max_across : MAX_BLOCKS_FACTOR);
    double step = gain_of(chooser, &next) / gain_of(chooser, &plan);
    if (is_allowed && fits(chooser, &next, step > WORTH_MORE_REGISTERS ? 1.5 : 1) &&
        gain_of(chooser, &next) > best_gain) {
      best = next;
      best_gain = gain_of(chooser, &next);
    }
  }
  return lanes_of(&best) > lanes_of(&plan) ? grow(chooser, best, max_across, max_lanes) : plan;
}

static void offer_long(Chooser *chooser, Merging merging, unsigned max_across, unsigned max_lanes) {
  Plan plan = grow(chooser, merging_plan(chooser, merging, 1, 1), max_across, max_lanes);
  double gain = gain_of(chooser, &plan);
  // The threads at an edge run all their loops once for each lane.
  if (gain < (chooser->workload.has_inner_guard ? WORTH_MERGING * WORTH_MERGING : WORTH_MERGING)) {
    return;
  }
  unsigned wave = full_wave(chooser);
  if (gain >= WORTH_IDLE_UNITS && !chooser->workload.has_inner_guard) {
    bool has_wide_loads = merging == MERGE_THREADS || chooser->probe.is_cooperative;
    wave /= has_wide_loads ? 4 : 2;
  }
  // Some units run one block more than the rest, and that must not use up the gain.
  add_condition(&plan.advice, FATBIN_MIN_BLOCKS_PER_UNIT, 0,
                larger((unsigned)(1.5 / (gain - 1)), 1));
  offer(chooser, plan, wave);
}

static void choose_for_long(Chooser *chooser) {
  // Accesses outside the loops take too little of the time to limit the factor.
  unsigned across = widest_factor(chooser, 0);
  bool is_limited = across == 1;
  FOR_EACH (access, chooser->workload.traffic) {
    is_limited |= access->is_in_loop && access->spread & SPREAD_X;
  }
  across = is_limited ? across : MAX_BLOCKS_FACTOR;
  unsigned max_lanes = chooser->costs->max_lanes;
  bool has_threads = chooser->can_merge[0] ? across > 1 : chooser->probe.is_adjacent[1];
  if (has_threads) {
    offer_long(chooser, MERGE_THREADS, across, max_lanes);
    offer_long(chooser, MERGE_THREADS, across, FINE_LANES);
  }
  offer_long(chooser, MERGE_BLOCKS, MAX_BLOCKS_FACTOR, max_lanes);
  if (!has_threads) {
    offer_long(chooser, MERGE_BLOCKS, MAX_BLOCKS_FACTOR, FINE_LANES);
  }
}

// ---- The choice ----

// Returns null, or why nothing is merged.
static const char *choose_merging(Chooser *chooser) {
  const Workload *workload = &chooser->workload;
  Plan single = {.factors = {1, 1}};
  if (workload->has_masked_loop) {
    return "has a loop that neighbouring threads may leave at different times";
  }
  if (workload->masked_work > MAX_MASKED_WORK &&
      2 * workload->masked_work > total_for(&workload->work, &single)) {
    return "does most of its work under conditions that may differ between threads";
  }
  find_free_axes(chooser);
  bool is_long = workload->has_long_loop && !chooser->probe.is_cooperative;
  FOR_EACH (access, workload->traffic) {
    is_long |= access->is_in_loop;
  }
  (is_long ? choose_for_long : choose_for_short)(chooser);
  if (chooser->offers.count > 0) {
    return NULL;
  }
  if (!chooser->can_merge[0] && chooser->motives.uses_axis[0]) {
    return "relies on the cache, of which merged threads would need more";
  }
  return is_long ? "has loops whose threads would share too little, or need too many registers"
                 : "has enough for each thread to do";
}

static const char *start_probe(Chooser *chooser, Merging merging) {
  const Draft *general = chooser->general;
  const bool *uses_axis = chooser->motives.uses_axis;
  chooser->probe =
      (Draft){.unit = general->unit,
              .kernel = general->kernel,
              .plan = merging_plan(chooser, merging, uses_axis[0] ? 4 : 1, uses_axis[1] ? 4 : 1)};
  chooser->probe.plan.is_apart = chooser->probe.plan.aligns_strides = true;
  return start_draft(&chooser->probe, general->function);
}

static const char *probe_and_choose(Chooser *chooser) {
  const char *obstacle = start_probe(chooser, MERGE_THREADS);
  if (obstacle && !chooser->probe.is_adjacent[0]) {
    discard_draft(&chooser->probe);
    obstacle = start_probe(chooser, MERGE_BLOCKS);
  }
  if (!obstacle && !chooser->motives.uses_axis[0] && !chooser->motives.uses_axis[1]) {
    obstacle = "does not use blockIdx.x or blockIdx.y";
  }
  if (!obstacle) {
    chooser->workload = measure_workload(&chooser->probe, chooser->costs);
    obstacle = choose_merging(chooser);
  }
  discard_draft(&chooser->probe);
  return obstacle;
}

// An assembler that saves registers has few loads of a loop in flight, and counts on other threads
// to hide their delay.
static bool wants_more_registers(const Chooser *chooser) {
  bool loads_in_loop = false;
  FOR_EACH (access, chooser->workload.traffic) {
    loads_in_loop |= access->is_load && access->is_in_loop;
  }
  Plan single = {.factors = {1, 1}};
  return loads_in_loop && chooser->general->kernel->max_block_threads == 0 &&
         2 * registers_for(&chooser->workload, &single) < chooser->costs->ample_registers;
}

static void choose_unmerged(Chooser *chooser) {
  const Motives *motives = &chooser->motives;
  Plan apart = {.factors = {1, 1}, .is_apart = true};
  if (motives->block_size > 0 && chooser->offers.count == 0) {
    Plan sized = apart;
    sized.block_size = motives->block_size;
    add_offer(chooser, sized);
  }
  if (chooser->probe.widening & WIDE_BY_ITSELF) {
    Plan aligned = apart;
    aligned.aligns_pointers = aligned.aligns_strides = true;
    aligned.spends_registers = wants_more_registers(chooser);
    add_offer(chooser, aligned);
  }
  if (wants_more_registers(chooser)) {
    Plan sparse = apart;
    sparse.spends_registers = true;
    add_condition(&sparse.advice, FATBIN_MAX_THREADS_PER_UNIT, 0, MAX_BLOCK_SIZE);
    add_offer(chooser, sparse);
  }
  if (motives->gains_apart) {
    PUSH(chooser->offers, apart);
  }
}

Plans choose_plans(Draft *general, const Costs *costs) {
  if (costs->variety == VARIETY_NONE) {
    return (Plans){0};
  }
  Chooser chooser = {.general = general, .costs = costs, .motives = find_motives(general)};
  const char *obstacle = costs->max_lanes > 1 ? probe_and_choose(&chooser) : NULL;
  if (obstacle) {
    PUSH(general->remarks, format("is not merged: it %s", obstacle));
  }
  choose_unmerged(&chooser);
  if (chooser.offers.count == 0) {
    PUSH(general->remarks,
         "has no variants: nothing that a launch could tell would make it faster");
  }
  return chooser.offers;
}
