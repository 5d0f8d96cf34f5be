/* The kernel around a reduction. A thread folds its packs into a state, and a team joins its
 * threads' states. The macros' bodies use `work`, `option`, LANES and INPUTS of the kernel. */

/* A thread's share of a pass: every team_size'th item from `item` up to `end`. */
typedef struct {
  bool has_output;
  unsigned member;
  uint64_t output, part, item, end;
  gpucc_place start;
} gpucc_share;

GPUCC_STEP gpucc_share gpucc_find_share(const gpucc_array_work *work) {
  const gpucc_work_pass *pass = &work->pass;
  uint64_t block = gpucc_block_number();
  gpucc_share share = {.part = gpucc_divide(block, &pass->groups)};
  uint64_t group = block - share.part * pass->groups.value;
  share.output = group * pass->group_size + (threadIdx.x >> pass->team_shift & (pass->group_size - 1));
  share.member = threadIdx.x >> pass->member_shift & (pass->team_size - 1);
  share.has_output = block < work->blocks && share.output < work->outputs.count;
  if (share.has_output) {
    share.item = share.part * pass->part_items + share.member;
    share.end = min((share.part + 1) * pass->part_items, pass->items);
    share.start = gpucc_locate(work, &work->outputs, work->packs.end_inner, share.start, share.output);
  }
  return share;
}

/* Some lanes of a pack of each input, and their indices among the elements that are reduced. */
typedef struct {
  const gpucc_pack *inputs;
  int lanes, used;
  int64_t index, index_step;
  bool comes_last; /* these indices are above all that the state has seen */
} gpucc_lanes;

/* A reduction keeps bytes on their way by loading batches, and not by having many threads. Asking
 * for only so many blocks on a multiprocessor leaves it the registers for that. */
enum { GPUCC_REDUCE_BLOCKS = 4 };

GPUCC_STEP void gpucc_store_output(const gpucc_array_work *work, const gpucc_place *place, uint64_t bits) {
  const gpucc_work_operand *result = &work->operands[GPUCC_COLUMN_RESULT];
  gpucc_store_bits(result->data + place->columns[GPUCC_COLUMN_RESULT], result->element_bytes, bits);
}

/* ---- A thread's items ---- */

#define GPUCC_ADDRESS(number) (work.operands[number].data + place.columns[number])
#define GPUCC_NUMBER_OR(input, Type, load) \
  (INPUTS > 1 && work.operands[input].access == GPUCC_ACCESS_NUMBER ? gpucc_repeat(work.operands[input].number, sizeof(Type)) : load)
#define GPUCC_BATCH_WIDE(number, Type, name) \
  batch[ahead][number] = GPUCC_NUMBER_OR(number, Type, gpucc_load_wide(GPUCC_ADDRESS(number), sizeof(Type) * LANES));
#define GPUCC_BATCH_APART(number, Type, name) \
  batch[ahead][number] = GPUCC_NUMBER_OR(number, Type, gpucc_load_apart(GPUCC_ADDRESS(number), work.operands[number].lane_stride, sizeof(Type), LANES, LANES));

/* A short batch loads its last pack again, since a branch would make each load wait for the last. */
#define GPUCC_LOAD_BATCH(load, ...) \
  GPUCC_UNROLLED(ahead, BATCH) { \
    GPUCC_EACH(load, __VA_ARGS__) \
    indices[ahead] = place.columns[GPUCC_COLUMN_INDEX]; \
    gpucc_advance(&place, work.packs.outer_strides, (ahead + 1) * step < left ? step : 0); \
  }

#define GPUCC_FOLD_BATCHES(fold, ...) \
  enum { BATCH = LANES > 4 || INPUTS > 1 ? GPUCC_BATCH / 2 : GPUCC_BATCH }; \
  const uint64_t regular_end = min(share.end, work.pass.regular_items); \
  _Pragma("unroll 1") while (share.item < regular_end) { \
    const unsigned left = (unsigned)(regular_end - share.item); \
    gpucc_pack batch[BATCH][INPUTS]; \
    int64_t indices[BATCH]; \
    gpucc_place place = gpucc_locate(&work, &work.packs, 0, share.start, share.item); \
    if (work.pass.is_wide) { \
      GPUCC_LOAD_BATCH(GPUCC_BATCH_WIDE, __VA_ARGS__) \
    } else { \
      GPUCC_LOAD_BATCH(GPUCC_BATCH_APART, __VA_ARGS__) \
    } \
    GPUCC_UNROLLED(ahead, BATCH) { \
      gpucc_lanes lanes = {batch[ahead], LANES, LANES, indices[ahead], work.lane_index_step, true}; \
      __typeof__(state) folded = fold(state, &lanes, option); \
      state = ahead * step < left || ahead == 0 ? folded : state; \
      share.item += ahead * step < left ? step : 0; \
    } \
  }

#define GPUCC_FOLD_PACKS(fold, ...)                                                                \
  _Pragma("unroll 1") for (; share.item < share.end; share.item += step) {                         \
    gpucc_place place = gpucc_locate(&work, &work.packs, 0, share.start, share.item);                 \
    int used = gpucc_used_lanes(&work, &place);                                                    \
    const gpucc_pack inputs[] = {GPUCC_EACH(GPUCC_LOAD, __VA_ARGS__)};                             \
    gpucc_lanes lanes = {inputs, LANES, used, place.columns[GPUCC_COLUMN_INDEX],                   \
                         work.lane_index_step, false};                                                    \
    state = fold(state, &lanes, option);                                                           \
  }

#define GPUCC_FOLD_STATES(State, combine) \
  const State *earlier = (const State *)work.pass.states_in + share.output; \
  _Pragma("unroll 1") for (; share.item < share.end; share.item += GPUCC_BATCH * step) { \
    State batch[GPUCC_BATCH]; \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      batch[ahead] = earlier[min(share.item + ahead * step, share.end - 1) * work.outputs.count]; \
    } \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      State folded = combine(state, batch[ahead]); \
      state = share.item + ahead * step < share.end ? folded : state; \
    } \
  }

/* ---- Outputs that teams share ---- */

/* Leaves the team's state with its member 0. Each round, the upper half hands its states down. */
#define GPUCC_JOIN_TEAM(State, combine)                                                            \
  __shared__ State handed[GPUCC_WORK_THREADS];                                                     \
  _Pragma("unroll 1") for (unsigned half_size = step / 2; half_size > 0; half_size /= 2) {         \
    if (share.member >= half_size && share.member < 2 * half_size) {                               \
      handed[threadIdx.x] = state;                                                                 \
    }                                                                                              \
    __syncthreads();                                                                               \
    if (share.member < half_size) {                                                                \
      state = combine(state, handed[threadIdx.x + (half_size << work.pass.member_shift)]);         \
    }                                                                                              \
  }

#define GPUCC_REDUCE_IN_TEAMS(State, identity, fold, combine, finish, ...) \
  const unsigned step = work.pass.team_size; \
  gpucc_share share = gpucc_find_share(&work); \
  State state = identity; \
  if (work.pass.states_in) { \
    GPUCC_FOLD_STATES(State, combine) \
  } else { \
    GPUCC_FOLD_BATCHES(fold, __VA_ARGS__) \
    GPUCC_FOLD_PACKS(fold, __VA_ARGS__) \
  } \
  GPUCC_JOIN_TEAM(State, combine) \
  if (share.has_output && share.member == 0 && work.pass.states_out) { \
    ((State *)work.pass.states_out)[share.part * work.outputs.count + share.output] = state; \
  } else if (share.has_output && share.member == 0) { \
    gpucc_store_output(&work, &share.start, finish(state, option)); \
  }

/* ---- Outputs of so few elements that a thread takes a batch of them ---- */

#define GPUCC_BATCH_SHORT(number, Type, name) \
  batch[ahead][number] = GPUCC_NUMBER_OR(number, Type, gpucc_load_apart(work.operands[number].data + places[ahead].columns[number] + index * work.operands[number].lane_stride, work.operands[number].lane_stride, sizeof(Type), SHORT_LANES, used));

/* Past the end, the last output is loaded again. */
#define GPUCC_REDUCE_SHORT(State, identity, fold, finish, ...) \
  enum { SHORT_LANES = LANES > 2 && INPUTS == 1 ? 4 : 2 }; \
  uint64_t output = gpucc_block_number() * GPUCC_WORK_THREADS * GPUCC_BATCH + threadIdx.x; \
  gpucc_place places[GPUCC_BATCH]; \
  State states[GPUCC_BATCH]; \
  GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
    places[ahead] = gpucc_locate(&work, &work.outputs, 0, (gpucc_place){{0}}, min(output + ahead * GPUCC_WORK_THREADS, work.outputs.count - 1)); \
    states[ahead] = identity; \
  } \
  _Pragma("unroll 1") for (int index = 0; index < work.pass.short_length; index += SHORT_LANES) { \
    const int used = min(work.pass.short_length - index, SHORT_LANES); \
    gpucc_pack batch[GPUCC_BATCH][INPUTS]; \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      GPUCC_EACH(GPUCC_BATCH_SHORT, __VA_ARGS__) \
    } \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      gpucc_lanes lanes = {batch[ahead], SHORT_LANES, used, index * work.lane_index_step, work.lane_index_step, true}; \
      states[ahead] = fold(states[ahead], &lanes, option); \
    } \
  } \
  GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
    if (output + ahead * GPUCC_WORK_THREADS < work.outputs.count) { \
      gpucc_store_output(&work, &places[ahead], finish(states[ahead], option)); \
    } \
  }

/* ---- The kernel ---- */

/* State fold(State state, const gpucc_lanes *lanes, unsigned option)
 * State combine(State first, State second)
 * uint64_t finish(State state, unsigned option), which gives the bits of the result */
#define GPUCC_REDUCE_FRAME(name, Result, State, identity, fold, combine, finish, ...)              \
  _Static_assert(sizeof(State) <= GPUCC_ARRAY_MAX_STATE_BYTES,                                     \
                 "the state of a reduction may have at most 64 bytes");                            \
  GPUCC_SIGNATURE(name, Result, sizeof(State), __VA_ARGS__);                                       \
  __global__ __launch_bounds__(GPUCC_WORK_THREADS, GPUCC_REDUCE_BLOCKS) void name(GPUCC_PARAMETERS(name)) {                                                                        \
    enum { LANES = GPUCC_LANES(char, __VA_ARGS__) };                                               \
    enum { INPUTS = 0 GPUCC_EACH(GPUCC_COUNT_TERM, __VA_ARGS__) }; \
    if (work.pass.short_length > 0) { \
      GPUCC_REDUCE_SHORT(State, identity, fold, finish, __VA_ARGS__) \
    } else { \
      GPUCC_REDUCE_IN_TEAMS(State, identity, fold, combine, finish, __VA_ARGS__) \
    } \
  }
