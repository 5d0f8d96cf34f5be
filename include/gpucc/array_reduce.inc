/* The kernel around a reduction. A thread folds its packs into a state, and a team joins its
 * threads' states. The macros share the kernel's variables, and keep to array_map.inc's rule on
 * names. */

/* A thread's share of a pass: every team_size'th item from `item` up to `end`. */
typedef struct {
  bool has_output;
  unsigned member;
  uint64_t output, item, end;
  uint64_t number_out; /* of its state among those of the pass */
  gpucc_place start;
} gpucc_share;

GPUCC_STEP gpucc_share gpucc_find_share(const gpucc_array_work *work) {
  const gpucc_work_pass *pass = &work->pass;
  uint64_t block = gpucc_block_number();
  uint64_t part = gpucc_divide(block, &pass->groups);
  gpucc_share share = {0};
  uint64_t group = block - part * pass->groups.value;
  share.output =
      group * pass->group_size + (threadIdx.x >> pass->team_shift & (pass->group_size - 1));
  share.member = threadIdx.x >> pass->member_shift & (pass->team_size - 1);
  share.has_output = block < work->blocks && share.output < work->outputs.count;
  if (share.has_output) {
    share.number_out = part * work->outputs.count + share.output;
    share.item = part * pass->part_items + share.member;
    share.end = min((part + 1) * pass->part_items, pass->items);
    share.start =
        gpucc_locate(work, &work->outputs, work->packs.end_inner, share.start, share.output);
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

GPUCC_STEP int gpucc_lane_count(const gpucc_lanes *all) {
  return all->lanes;
}

GPUCC_STEP bool gpucc_is_used(const gpucc_lanes *all, int lane) {
  return lane < all->used;
}

GPUCC_STEP int64_t gpucc_index_of(const gpucc_lanes *all, int lane) {
  return all->index + lane * all->index_step;
}

GPUCC_STEP const gpucc_pack *gpucc_inputs_of(const gpucc_lanes *all) {
  return all->inputs;
}

/* A reduction keeps bytes on their way by loading batches, and not by having many threads. Asking
 * for only so many blocks on a multiprocessor leaves it the registers for that. */
enum { GPUCC_REDUCE_BLOCKS = 4 };

GPUCC_STEP void gpucc_store_output(const gpucc_array_work *work, const gpucc_place *place,
                                   uint64_t bits) {
  const gpucc_work_operand *result = &work->operands[GPUCC_COLUMN_RESULT];
  gpucc_store_bits(result->data + place->columns[GPUCC_COLUMN_RESULT], result->element_bytes, bits);
}

/* A single input is never a number. */
GPUCC_STEP bool gpucc_is_number(const gpucc_work_operand *input, int inputs) {
  return inputs > 1 && input->access == GPUCC_ACCESS_NUMBER;
}

/* ---- A thread's regular packs, in batches ---- */

typedef struct {
  gpucc_place place; /* of the next pack to load */
  unsigned left, step;
  int64_t indices[GPUCC_BATCH];
} gpucc_batch;

GPUCC_STEP gpucc_place gpucc_locate_item(const gpucc_array_work *work, const gpucc_share *share) {
  return gpucc_locate(work, &work->packs, 0, share->start, share->item);
}

GPUCC_STEP bool gpucc_has_batch(const gpucc_array_work *work, const gpucc_share *share) {
  return share->item < min(share->end, work->pass.regular_items);
}

GPUCC_STEP gpucc_batch gpucc_start_batch(const gpucc_array_work *work, const gpucc_share *share) {
  unsigned left = (unsigned)(min(share->end, work->pass.regular_items) - share->item);
  return (gpucc_batch){gpucc_locate_item(work, share), left, work->pass.team_size, {0}};
}

GPUCC_STEP bool gpucc_is_wide(const gpucc_array_work *work) {
  return work->pass.is_wide;
}

GPUCC_STEP gpucc_pack gpucc_load_regular(const gpucc_array_work *work, const gpucc_batch *batch,
                                         int column, int inputs, int bytes, int lanes,
                                         bool is_wide) {
  const gpucc_work_operand *input = &work->operands[column];
  const char *address = input->data + batch->place.columns[column];
  if (gpucc_is_number(input, inputs)) {
    return gpucc_repeat(input->number, bytes);
  }
  return is_wide ? gpucc_load_wide(address, bytes * lanes)
                 : gpucc_load_apart(address, input->lane_stride, bytes, lanes, lanes);
}

/* A short batch loads its last pack again, since a branch would make each load wait. */
GPUCC_STEP void gpucc_leave_pack(const gpucc_array_work *work, gpucc_batch *batch, int ahead) {
  bool has_next = (ahead + 1) * batch->step < batch->left;
  batch->indices[ahead] = batch->place.columns[GPUCC_COLUMN_INDEX];
  gpucc_advance(&batch->place, work->packs.outer_strides, has_next ? batch->step : 0);
}

GPUCC_STEP gpucc_lanes gpucc_regular_lanes(const gpucc_array_work *work, const gpucc_batch *batch,
                                           int ahead, const gpucc_pack *inputs, int lanes) {
  return (gpucc_lanes){inputs, lanes, lanes, batch->indices[ahead], work->lane_index_step, true};
}

/* Takes a pack off the share, or gives false if it was only loaded again. */
GPUCC_STEP bool gpucc_take_pack(gpucc_share *share, const gpucc_batch *batch, int ahead) {
  bool is_new = ahead * batch->step < batch->left;
  share->item += is_new ? batch->step : 0;
  return is_new || ahead == 0;
}

#define GPUCC_LOAD_REGULAR(number, Type, name)                                                     \
  gpucc_packs[gpucc_ahead][number] = gpucc_load_regular(                                           \
      &gpucc_work, &gpucc_next, number, GPUCC_INPUT_COUNT, sizeof(Type), GPUCC_LANES, gpucc_wide);

#define GPUCC_LOAD_BATCH(is_wide, ...)                                                             \
  GPUCC_UNROLLED(gpucc_ahead, GPUCC_DEPTH) {                                                       \
    const bool gpucc_wide = is_wide;                                                               \
    GPUCC_EACH(GPUCC_LOAD_REGULAR, __VA_ARGS__)                                                    \
    gpucc_leave_pack(&gpucc_work, &gpucc_next, gpucc_ahead);                                       \
  }

#define GPUCC_FOLD_BATCHES(State, fold, ...)                                                       \
  enum { GPUCC_DEPTH = GPUCC_LANES > 4 || GPUCC_INPUT_COUNT > 1 ? GPUCC_BATCH / 2 : GPUCC_BATCH }; \
  GPUCC_ROLLED while (gpucc_has_batch(&gpucc_work, &gpucc_own)) {                                  \
    gpucc_batch gpucc_next = gpucc_start_batch(&gpucc_work, &gpucc_own);                           \
    gpucc_pack gpucc_packs[GPUCC_DEPTH][GPUCC_INPUT_COUNT];                                        \
    if (gpucc_is_wide(&gpucc_work)) {                                                              \
      GPUCC_LOAD_BATCH(true, __VA_ARGS__)                                                          \
    } else {                                                                                       \
      GPUCC_LOAD_BATCH(false, __VA_ARGS__)                                                         \
    }                                                                                              \
    GPUCC_UNROLLED(gpucc_ahead, GPUCC_DEPTH) {                                                     \
      gpucc_lanes gpucc_all = gpucc_regular_lanes(&gpucc_work, &gpucc_next, gpucc_ahead,           \
                                                  gpucc_packs[gpucc_ahead], GPUCC_LANES);          \
      State gpucc_folded = fold(gpucc_state, &gpucc_all, gpucc_option);                            \
      bool gpucc_counts = gpucc_take_pack(&gpucc_own, &gpucc_next, gpucc_ahead);                   \
      gpucc_state = gpucc_counts ? gpucc_folded : gpucc_state;                                     \
    }                                                                                              \
  }

/* ---- Its other packs, or the states of the pass before ---- */

GPUCC_STEP bool gpucc_has_item(const gpucc_array_work *work, const gpucc_share *share, int ahead) {
  return share->item + ahead * work->pass.team_size < share->end;
}

GPUCC_STEP void gpucc_take_items(const gpucc_array_work *work, gpucc_share *share, int count) {
  share->item += count * work->pass.team_size;
}

GPUCC_STEP gpucc_lanes gpucc_lanes_at(const gpucc_array_work *work, const gpucc_place *place,
                                      const gpucc_pack *inputs, int lanes, int used) {
  int64_t index = place->columns[GPUCC_COLUMN_INDEX];
  return (gpucc_lanes){inputs, lanes, used, index, work->lane_index_step, false};
}

#define GPUCC_FOLD_PACKS(fold, ...)                                                                \
  GPUCC_ROLLED while (gpucc_has_item(&gpucc_work, &gpucc_own, 0)) {                                \
    gpucc_place gpucc_at = gpucc_locate_item(&gpucc_work, &gpucc_own);                             \
    int gpucc_used = gpucc_used_lanes(&gpucc_work, &gpucc_at);                                     \
    const gpucc_pack gpucc_inputs[] = {GPUCC_EACH(GPUCC_LOAD, __VA_ARGS__)};                       \
    gpucc_lanes gpucc_all =                                                                        \
        gpucc_lanes_at(&gpucc_work, &gpucc_at, gpucc_inputs, GPUCC_LANES, gpucc_used);             \
    gpucc_state = fold(gpucc_state, &gpucc_all, gpucc_option);                                     \
    gpucc_take_items(&gpucc_work, &gpucc_own, 1);                                                  \
  }

GPUCC_STEP const void *gpucc_states_in(const gpucc_array_work *work) {
  return work->pass.states_in;
}

GPUCC_STEP uint64_t gpucc_output_of(const gpucc_share *share) {
  return share->output;
}

/* From an output's first state to a later one. Past the end, the last is loaded again. */
GPUCC_STEP uint64_t gpucc_number_in(const gpucc_array_work *work, const gpucc_share *share,
                                    int ahead) {
  return min(share->item + ahead * work->pass.team_size, share->end - 1) * work->outputs.count;
}

#define GPUCC_FOLD_STATES(State, combine)                                                          \
  const State *gpucc_earlier =                                                                     \
      (const State *)gpucc_states_in(&gpucc_work) + gpucc_output_of(&gpucc_own);                   \
  GPUCC_ROLLED while (gpucc_has_item(&gpucc_work, &gpucc_own, 0)) {                                \
    State gpucc_states[GPUCC_BATCH];                                                               \
    GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                     \
      uint64_t gpucc_number = gpucc_number_in(&gpucc_work, &gpucc_own, gpucc_ahead);               \
      gpucc_states[gpucc_ahead] = gpucc_earlier[gpucc_number];                                     \
    }                                                                                              \
    GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                     \
      State gpucc_folded = combine(gpucc_state, gpucc_states[gpucc_ahead]);                        \
      bool gpucc_counts = gpucc_has_item(&gpucc_work, &gpucc_own, gpucc_ahead);                    \
      gpucc_state = gpucc_counts ? gpucc_folded : gpucc_state;                                     \
    }                                                                                              \
    gpucc_take_items(&gpucc_work, &gpucc_own, GPUCC_BATCH);                                        \
  }

/* ---- Outputs that teams share ---- */

GPUCC_STEP unsigned gpucc_team_size(const gpucc_array_work *work) {
  return work->pass.team_size;
}

GPUCC_STEP bool gpucc_is_among(const gpucc_share *share, unsigned first, unsigned end) {
  return share->member >= first && share->member < end;
}

/* The thread of the member who is so far ahead in the team. */
GPUCC_STEP unsigned gpucc_partner(const gpucc_array_work *work, unsigned ahead) {
  return threadIdx.x + (ahead << work->pass.member_shift);
}

/* Leaves the team's state with its member 0. Each round, the upper half hands its states down. */
#define GPUCC_JOIN_TEAM(State, combine)                                                            \
  __shared__ State gpucc_handed[GPUCC_WORK_THREADS];                                               \
  unsigned gpucc_half = gpucc_team_size(&gpucc_work) / 2;                                          \
  GPUCC_ROLLED for (; gpucc_half > 0; gpucc_half /= 2) {                                           \
    if (gpucc_is_among(&gpucc_own, gpucc_half, 2 * gpucc_half)) {                                  \
      gpucc_handed[gpucc_partner(&gpucc_work, 0)] = gpucc_state;                                   \
    }                                                                                              \
    __syncthreads();                                                                               \
    if (gpucc_is_among(&gpucc_own, 0, gpucc_half)) {                                               \
      gpucc_state = combine(gpucc_state, gpucc_handed[gpucc_partner(&gpucc_work, gpucc_half)]);    \
    }                                                                                              \
  }

GPUCC_STEP bool gpucc_delivers(const gpucc_share *share) {
  return share->has_output && share->member == 0;
}

GPUCC_STEP void *gpucc_states_out(const gpucc_array_work *work) {
  return work->pass.states_out;
}

GPUCC_STEP uint64_t gpucc_number_out(const gpucc_share *share) {
  return share->number_out;
}

GPUCC_STEP void gpucc_deliver(const gpucc_array_work *work, const gpucc_share *share,
                              uint64_t bits) {
  gpucc_store_output(work, &share->start, bits);
}

#define GPUCC_REDUCE_IN_TEAMS(State, identity, fold, combine, finish, ...)                         \
  gpucc_share gpucc_own = gpucc_find_share(&gpucc_work);                                           \
  State gpucc_state = identity;                                                                    \
  if (gpucc_states_in(&gpucc_work)) {                                                              \
    GPUCC_FOLD_STATES(State, combine)                                                              \
  } else {                                                                                         \
    GPUCC_FOLD_BATCHES(State, fold, __VA_ARGS__)                                                   \
    GPUCC_FOLD_PACKS(fold, __VA_ARGS__)                                                            \
  }                                                                                                \
  GPUCC_JOIN_TEAM(State, combine)                                                                  \
  if (gpucc_delivers(&gpucc_own) && gpucc_states_out(&gpucc_work)) {                               \
    State *gpucc_later = (State *)gpucc_states_out(&gpucc_work);                                   \
    gpucc_later[gpucc_number_out(&gpucc_own)] = gpucc_state;                                       \
  } else if (gpucc_delivers(&gpucc_own)) {                                                         \
    gpucc_deliver(&gpucc_work, &gpucc_own, finish(gpucc_state, gpucc_option));                     \
  }

/* ---- Outputs of so few elements that a thread takes a batch of them ---- */

GPUCC_STEP int gpucc_short_length(const gpucc_array_work *work) {
  return work->pass.short_length;
}

GPUCC_STEP uint64_t gpucc_short_output(int ahead) {
  uint64_t first = gpucc_block_number() * GPUCC_WORK_THREADS * GPUCC_BATCH + threadIdx.x;
  return first + ahead * GPUCC_WORK_THREADS;
}

GPUCC_STEP bool gpucc_has_short_output(const gpucc_array_work *work, int ahead) {
  return gpucc_short_output(ahead) < work->outputs.count;
}

/* Past the end, the last output is loaded again. */
GPUCC_STEP gpucc_place gpucc_locate_short(const gpucc_array_work *work, int ahead) {
  uint64_t output = min(gpucc_short_output(ahead), work->outputs.count - 1);
  return gpucc_locate(work, &work->outputs, 0, (gpucc_place){{0}}, output);
}

GPUCC_STEP gpucc_lanes gpucc_short_lanes(const gpucc_array_work *work, int index,
                                         const gpucc_pack *inputs, int lanes) {
  int used = min(work->pass.short_length - index, lanes);
  int64_t step = work->lane_index_step;
  return (gpucc_lanes){inputs, lanes, used, index * step, step, true};
}

GPUCC_STEP gpucc_pack gpucc_load_short(const gpucc_array_work *work, const gpucc_place *place,
                                       int index, int column, int inputs, int bytes, int lanes) {
  const gpucc_work_operand *input = &work->operands[column];
  const char *address = input->data + place->columns[column] + index * input->lane_stride;
  int used = min(work->pass.short_length - index, lanes);
  return gpucc_is_number(input, inputs)
             ? gpucc_repeat(input->number, bytes)
             : gpucc_load_apart(address, input->lane_stride, bytes, lanes, used);
}

#define GPUCC_LOAD_SHORT(number, Type, name)                                                       \
  gpucc_packs[gpucc_ahead][number] =                                                               \
      gpucc_load_short(&gpucc_work, &gpucc_places[gpucc_ahead], gpucc_index, number,               \
                       GPUCC_INPUT_COUNT, sizeof(Type), GPUCC_SHORT_LANES);

#define GPUCC_REDUCE_SHORT(State, identity, fold, finish, ...)                                     \
  enum { GPUCC_SHORT_LANES = GPUCC_LANES > 2 && GPUCC_INPUT_COUNT == 1 ? 4 : 2 };                  \
  gpucc_place gpucc_places[GPUCC_BATCH];                                                           \
  State gpucc_states[GPUCC_BATCH];                                                                 \
  GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                       \
    gpucc_places[gpucc_ahead] = gpucc_locate_short(&gpucc_work, gpucc_ahead);                      \
    gpucc_states[gpucc_ahead] = identity;                                                          \
  }                                                                                                \
  int gpucc_index = 0;                                                                             \
  GPUCC_ROLLED for (; gpucc_index < gpucc_short_length(&gpucc_work);                               \
                    gpucc_index += GPUCC_SHORT_LANES) {                                            \
    gpucc_pack gpucc_packs[GPUCC_BATCH][GPUCC_INPUT_COUNT];                                        \
    GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                     \
      GPUCC_EACH(GPUCC_LOAD_SHORT, __VA_ARGS__);                                                   \
    }                                                                                              \
    GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                     \
      gpucc_lanes gpucc_all = gpucc_short_lanes(&gpucc_work, gpucc_index,                          \
                                                gpucc_packs[gpucc_ahead], GPUCC_SHORT_LANES);      \
      gpucc_states[gpucc_ahead] = fold(gpucc_states[gpucc_ahead], &gpucc_all, gpucc_option);       \
    }                                                                                              \
  }                                                                                                \
  GPUCC_UNROLLED(gpucc_ahead, GPUCC_BATCH) {                                                       \
    if (gpucc_has_short_output(&gpucc_work, gpucc_ahead)) {                                        \
      gpucc_store_output(&gpucc_work, &gpucc_places[gpucc_ahead],                                  \
                         finish(gpucc_states[gpucc_ahead], gpucc_option));                         \
    }                                                                                              \
  }

/* ---- The kernel ---- */

/* State fold(State state, const gpucc_lanes *lanes, unsigned option)
 * State combine(State first, State second)
 * uint64_t finish(State state, unsigned option), which gives the bits of the result */
#define GPUCC_REDUCE_FRAME(name, Result, State, identity, fold, combine, finish, ...)              \
  _Static_assert(sizeof(State) <= GPUCC_ARRAY_MAX_STATE_BYTES,                                     \
                 "the state of a reduction may have at most 64 bytes");                            \
  GPUCC_SIGNATURE(name, Result, sizeof(State), __VA_ARGS__);                                       \
  __global__ __launch_bounds__(GPUCC_WORK_THREADS,                                                 \
                               GPUCC_REDUCE_BLOCKS) void name(GPUCC_PARAMETERS(name)) {            \
    enum { GPUCC_LANES = GPUCC_LANES_OF(char, __VA_ARGS__) };                                      \
    enum { GPUCC_INPUT_COUNT = 0 GPUCC_EACH(GPUCC_COUNT_TERM, __VA_ARGS__) };                      \
    if (gpucc_short_length(&gpucc_work) > 0) {                                                     \
      GPUCC_REDUCE_SHORT(State, identity, fold, finish, __VA_ARGS__)                               \
    } else {                                                                                       \
      GPUCC_REDUCE_IN_TEAMS(State, identity, fold, combine, finish, __VA_ARGS__)                   \
    }                                                                                              \
  }
