/* The kernel around a map, and what that shares with a reduction's. Both work on whole packs. The
 * macros of <gpucc/array_kernels.h> and the library's own operations are built on them.
 *
 * A frame is expanded among a program's own macros and types. So each name in it has the prefix,
 * and it leaves the members of structs to functions. */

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
#define GPUCC_EACH_5(m, x, ...) GPUCC_APPLY(m, 5, x)

#define GPUCC_TYPE_OF(Type)                                                                        \
  _Generic((__typeof_unqual__(Type) *)0,                                                           \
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
      double *: GPUCC_DOUBLE,                                                                      \
      default: GPUCC_NO_TYPE)

#define GPUCC_TYPE_TERM(number, Type, name) | GPUCC_TYPE_OF(Type) << GPUCC_TYPE_BITS * (number + 1)
#define GPUCC_MEMBER(number, Type, name) Type gpucc_input_##number;
#define GPUCC_COUNT_TERM(number, Type, name) +1

/* A union is as large as its widest member. */
#define GPUCC_LANES_OF(Other, ...)                                                                 \
  (GPUCC_PACK_BYTES / sizeof(union {                                                               \
     Other gpucc_other;                                                                            \
     GPUCC_EACH(GPUCC_MEMBER, __VA_ARGS__)                                                         \
   }))

/* The host knows the enum below by the kernel's name, so --prefix must start both. */
#ifdef __GPUCC_PREFIX__
#define GPUCC_FOR_HOST(name) GPUCC_JOIN(__GPUCC_PREFIX__, name)
#else
#define GPUCC_FOR_HOST(name) name
#endif
#define GPUCC_JOIN(first, second) GPUCC_JOIN_AS_THEY_ARE(first, second)
#define GPUCC_JOIN_AS_THEY_ARE(first, second) first##second

/* As the type of the kernel's last parameter, this enum reaches the host through the generated
 * header. Its value is an option, by which one kernel can serve several operations. */
#define GPUCC_SIGNATURE(name, Result, state_bytes, ...)                                            \
  enum GPUCC_FOR_HOST(name##_signature) {                                                          \
    GPUCC_FOR_HOST(name##_types) = GPUCC_TYPE_OF(Result) GPUCC_EACH(GPUCC_TYPE_TERM, __VA_ARGS__), \
    GPUCC_FOR_HOST(name##_state_bytes) = state_bytes                                               \
  }

#define GPUCC_PARAMETERS(name)                                                                     \
  struct gpucc_array_work gpucc_work, enum GPUCC_FOR_HOST(name##_signature) gpucc_option

#define GPUCC_LOAD(number, Type, name)                                                             \
  gpucc_load_pack(&gpucc_work, &gpucc_at, number, sizeof(Type), GPUCC_LANES, gpucc_used),

/* ---- Maps ---- */

GPUCC_STEP uint64_t gpucc_pack_number(void) {
  return gpucc_block_number() * blockDim.x + threadIdx.x;
}

GPUCC_STEP bool gpucc_has_pack(const gpucc_array_work *work) {
  return gpucc_pack_number() < work->packs.count;
}

/* void compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes, unsigned option) */
#define GPUCC_MAP_FRAME(name, Result, compute, ...)                                                \
  GPUCC_SIGNATURE(name, Result, 0, __VA_ARGS__);                                                   \
  __global__ __launch_bounds__(GPUCC_WORK_THREADS) void name(GPUCC_PARAMETERS(name)) {             \
    enum { GPUCC_LANES = GPUCC_LANES_OF(Result, __VA_ARGS__) };                                    \
    if (!gpucc_has_pack(&gpucc_work)) {                                                            \
      return;                                                                                      \
    }                                                                                              \
    gpucc_place gpucc_at = gpucc_locate_pack(&gpucc_work, gpucc_pack_number());                    \
    int gpucc_used = gpucc_used_lanes(&gpucc_work, &gpucc_at);                                     \
    const gpucc_pack gpucc_inputs[] = {GPUCC_EACH(GPUCC_LOAD, __VA_ARGS__)};                       \
    gpucc_pack gpucc_result = {{0}};                                                               \
    compute(&gpucc_result, gpucc_inputs, GPUCC_LANES, (unsigned)gpucc_option);                     \
    gpucc_store_pack(&gpucc_work, &gpucc_at, sizeof(Result), GPUCC_LANES, gpucc_used,              \
                     &gpucc_result);                                                               \
  }
