/* The kernels around a map and a reduction, which work on whole packs. The macros of
 * <gpucc/array_kernels.h> and the library's own operations are built on these two. */

/* ---- Lists of inputs, each of which is (Type, name) ---- */

#define GPUCC_INPUT_TYPE(Type, name) Type
#define GPUCC_INPUT_NAME(Type, name) name

/* Gives macro(number, Type, name) for each. */
#define GPUCC_EACH(macro, ...) GPUCC_EACH_0(macro, __VA_ARGS__)
#define GPUCC_APPLY(macro, number, input)                                                          \
  macro(number, GPUCC_INPUT_TYPE input, GPUCC_INPUT_NAME input)
#define GPUCC_EACH_0(m, x, ...) GPUCC_APPLY(m, 0, x) __VA_OPT__(GPUCC_EACH_1(m, __VA_ARGS__))
#define GPUCC_EACH_1(m, x, ...) GPUCC_APPLY(m, 1, x) __VA_OPT__(GPUCC_EACH_2(m, __VA_ARGS__))
#define GPUCC_EACH_2(m, x, ...) GPUCC_APPLY(m, 2, x) __VA_OPT__(GPUCC_EACH_3(m, __VA_ARGS__))
#define GPUCC_EACH_3(m, x, ...) GPUCC_APPLY(m, 3, x) __VA_OPT__(GPUCC_EACH_4(m, __VA_ARGS__))
#define GPUCC_EACH_4(m, x, ...) GPUCC_APPLY(m, 4, x) __VA_OPT__(GPUCC_EACH_5(m, __VA_ARGS__))
#define GPUCC_EACH_5(m, x, ...) GPUCC_APPLY(m, 5, x) __VA_OPT__(GPUCC_HAS_AT_MOST_SIX_INPUTS)

#define GPUCC_TYPE_OF(Type)                                                                        \
  _Generic((Type *)0,                                                                              \
      signed char *: GPUCC_INT8,                                                                   \
      char *: GPUCC_INT8,                                                                          \
      unsigned char *: GPUCC_UINT8,                                                                \
      short *: GPUCC_INT16,                                                                        \
      unsigned short *: GPUCC_UINT16,                                                              \
      int *: GPUCC_INT32,                                                                          \
      unsigned *: GPUCC_UINT32,                                                                    \
      long *: GPUCC_INT64,                                                                         \
      long long *: GPUCC_INT64,                                                                    \
      unsigned long *: GPUCC_UINT64,                                                               \
      unsigned long long *: GPUCC_UINT64,                                                          \
      half *: GPUCC_HALF,                                                                          \
      nv_bfloat16 *: GPUCC_BFLOAT16,                                                               \
      float *: GPUCC_FLOAT,                                                                        \
      double *: GPUCC_DOUBLE)

#define GPUCC_TYPE_TERM(number, Type, name) | GPUCC_TYPE_OF(Type) << GPUCC_TYPE_BITS * (number + 1)
#define GPUCC_MEMBER(number, Type, name) Type gpucc_input_##number;
#define GPUCC_COUNT_TERM(number, Type, name) +1

/* A union is as large as its widest member. */
#define GPUCC_LANES(Other, ...)                                                                    \
  (GPUCC_PACK_BYTES / sizeof(union {                                                               \
     Other gpucc_other;                                                                            \
     GPUCC_EACH(GPUCC_MEMBER, __VA_ARGS__)                                                         \
   }))

/* As the type of the kernel's last parameter, this enum reaches the host through the generated
 * header. Its value is an option, by which one kernel can serve several operations. */
#define GPUCC_SIGNATURE(name, Result, state_bytes, ...)                                            \
  enum name##_signature {                                                                          \
    name##_types = GPUCC_TYPE_OF(Result) GPUCC_EACH(GPUCC_TYPE_TERM, __VA_ARGS__),                 \
    name##_state_bytes = state_bytes                                                               \
  }

#define GPUCC_PARAMETERS(name) struct gpucc_array_work work, enum name##_signature option

#define GPUCC_LOAD(number, Type, name)                                                             \
  gpucc_load_pack(&work.operands[number], place.columns[number], sizeof(Type), LANES, used),

/* ---- Maps ---- */

/* void compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes, unsigned option) */
#define GPUCC_MAP_FRAME(name, Result, compute, ...)                                                \
  GPUCC_SIGNATURE(name, Result, 0, __VA_ARGS__);                                                   \
  __global__ __launch_bounds__(GPUCC_WORK_THREADS) void name(GPUCC_PARAMETERS(name)) {                                                                        \
    enum { LANES = GPUCC_LANES(Result, __VA_ARGS__) };                                             \
    uint64_t number = gpucc_block_number() * blockDim.x + threadIdx.x;                             \
    if (number >= work.packs.count) {                                                              \
      return;                                                                                      \
    }                                                                                              \
    gpucc_place place = gpucc_locate_pack(&work, number);              \
    int used = gpucc_used_lanes(&work, &place);                                                    \
    const gpucc_pack inputs[] = {GPUCC_EACH(GPUCC_LOAD, __VA_ARGS__)};                             \
    gpucc_pack result = {{0}};                                                                     \
    compute(&result, inputs, LANES, (unsigned)option);                                                       \
    gpucc_store_pack(&work.operands[GPUCC_COLUMN_RESULT], place.columns[GPUCC_COLUMN_RESULT],      \
                     sizeof(Result), LANES, used, &result);                                        \
  }

/* ---- Reductions ---- */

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
} gpucc_lanes;

/* A reduction keeps bytes on their way by loading batches, and not by having many threads. Asking
 * for only so many blocks on a multiprocessor leaves it the registers for that. */
enum { GPUCC_REDUCE_BLOCKS = 4, GPUCC_BATCH = 4 };

#define GPUCC_ADDRESS(number) (work.operands[number].data + place.columns[number])
#define GPUCC_BATCH_WIDE(number, Type, name) \
  batch[ahead][number] = gpucc_load_wide(GPUCC_ADDRESS(number), sizeof(Type) * LANES);
#define GPUCC_BATCH_APART(number, Type, name) \
  batch[ahead][number] = gpucc_load_apart(GPUCC_ADDRESS(number), work.operands[number].lane_stride, sizeof(Type), LANES, LANES);
#define GPUCC_LOAD_BATCH(load, ...) \
  GPUCC_UNROLLED(ahead, BATCH) { \
    GPUCC_EACH(load, __VA_ARGS__) \
    indices[ahead] = place.columns[GPUCC_COLUMN_INDEX]; \
    gpucc_advance(&place, work.packs.outer_strides, step); \
  }

#define GPUCC_FOLD_BATCHES(fold, ...) \
  enum { INPUTS = 0 GPUCC_EACH(GPUCC_COUNT_TERM, __VA_ARGS__) }; \
  enum { BATCH = LANES > 4 || INPUTS > 1 ? GPUCC_BATCH / 2 : GPUCC_BATCH }; \
  const uint64_t regular_end = min(share.end, work.pass.regular_items); \
  _Pragma("unroll 1") for (; share.item + (BATCH - 1) * step < regular_end; share.item += BATCH * step) { \
    gpucc_pack batch[BATCH][INPUTS]; \
    int64_t indices[BATCH]; \
    gpucc_place place = gpucc_locate(&work, &work.packs, 0, share.start, share.item); \
    if (work.pass.is_wide) { \
      GPUCC_LOAD_BATCH(GPUCC_BATCH_WIDE, __VA_ARGS__) \
    } else { \
      GPUCC_LOAD_BATCH(GPUCC_BATCH_APART, __VA_ARGS__) \
    } \
    GPUCC_UNROLLED(ahead, BATCH) { \
      gpucc_lanes lanes = {batch[ahead], LANES, LANES, indices[ahead], work.lane_index_step}; \
      state = fold(state, &lanes, option); \
    } \
  }

#define GPUCC_FOLD_PACKS(fold, ...)                                                                \
  _Pragma("unroll 1") for (; share.item < share.end; share.item += step) {                         \
    gpucc_place place = gpucc_locate(&work, &work.packs, 0, share.start, share.item);                 \
    int used = gpucc_used_lanes(&work, &place);                                                    \
    const gpucc_pack inputs[] = {GPUCC_EACH(GPUCC_LOAD, __VA_ARGS__)};                             \
    gpucc_lanes lanes = {inputs, LANES, used, place.columns[GPUCC_COLUMN_INDEX],                   \
                         work.lane_index_step};                                                    \
    state = fold(state, &lanes, option);                                                           \
  }

#define GPUCC_FOLD_STATES(State, identity, combine) \
  const State *earlier = (const State *)work.pass.states_in + share.output; \
  _Pragma("unroll 1") while (share.item < share.end) { \
    State batch[GPUCC_BATCH]; \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      batch[ahead] = share.item < share.end ? earlier[share.item * work.outputs.count] : identity; \
      share.item += step; \
    } \
    GPUCC_UNROLLED(ahead, GPUCC_BATCH) { \
      state = combine(state, batch[ahead]); \
    } \
  }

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

/* State fold(State state, const gpucc_lanes *lanes, unsigned option)
 * State combine(State first, State second)
 * uint64_t finish(State state, unsigned option), which gives the bits of the result */
#define GPUCC_REDUCE_FRAME(name, Result, State, identity, fold, combine, finish, ...)              \
  _Static_assert(sizeof(State) <= GPUCC_ARRAY_MAX_STATE_BYTES,                                     \
                 "the state of a reduction may have at most 64 bytes");                            \
  GPUCC_SIGNATURE(name, Result, sizeof(State), __VA_ARGS__);                                       \
  __global__ __launch_bounds__(GPUCC_WORK_THREADS, GPUCC_REDUCE_BLOCKS) void name(GPUCC_PARAMETERS(name)) {                                                                        \
    enum { LANES = GPUCC_LANES(char, __VA_ARGS__) };                                               \
    const unsigned step = work.pass.team_size;                                                     \
    gpucc_share share = gpucc_find_share(&work);                                                   \
    State state = identity;                                                                        \
    if (work.pass.states_in) {                                                                     \
      GPUCC_FOLD_STATES(State, identity, combine)                                                            \
    } else {                                                                                       \
      GPUCC_FOLD_BATCHES(fold, __VA_ARGS__)                                                        \
      GPUCC_FOLD_PACKS(fold, __VA_ARGS__)                                                          \
    }                                                                                              \
    GPUCC_JOIN_TEAM(State, combine)                                                                \
    const gpucc_work_operand *result = &work.operands[GPUCC_COLUMN_RESULT];                        \
    if (share.has_output && share.member == 0 && work.pass.states_out) {                           \
      ((State *)work.pass.states_out)[share.part * work.outputs.count + share.output] = state;     \
    } else if (share.has_output && share.member == 0) {                                            \
      gpucc_store_bits(result->data + share.start.columns[GPUCC_COLUMN_RESULT],                    \
                       result->element_bytes, finish(state, option));                              \
    }                                                                                              \
  }
