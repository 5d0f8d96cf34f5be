/* The kernel around a map, and what that shares with a reduction's. Both work on whole packs. The
 * macros of <gpucc/array_kernels.h> and the library's own operations are built on them. */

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
