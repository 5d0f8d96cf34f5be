/* For kernel files: maps and reductions of your own, which the host runs on arrays with
 * gpucc_array_map and gpucc_array_reduce. Each macro is followed by the body of a function of one
 * element of each input. An input is written (Type, name), and there are one to six. */
#ifndef GPUCC_ARRAY_KERNELS_H
#define GPUCC_ARRAY_KERNELS_H

#include <gpucc/array_work.h>

#include "array_packs.inc"

#include "array_map.inc"
#include "array_reduce.inc"

/* GPUCC_MAP(axpy, float, (float, a), (float, x), (float, y)) {
 *   return a * x + y;
 * } */
#define GPUCC_MAP(name, Result, ...)                                                               \
  GPUCC_BODY(name, Result, , __VA_ARGS__);                                                         \
  GPUCC_STEP void gpucc_compute_##name(gpucc_pack *gpucc_result, const gpucc_pack *gpucc_inputs,   \
                                       int gpucc_count, unsigned) {                                \
    GPUCC_UNROLLED(gpucc_lane, gpucc_count) {                                                      \
      GPUCC_SET_LANE(Result, gpucc_result, gpucc_lane,                                             \
                     gpucc_body_##name(0 GPUCC_EACH(GPUCC_ELEMENT, __VA_ARGS__)));                 \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Result, gpucc_compute_##name, __VA_ARGS__)                                 \
  GPUCC_BODY(name, Result, , __VA_ARGS__)

/* The body gives an element's term, and may use `index`, its int64_t place among those that are
 * reduced. `combine` names a function or macro of two terms. It must be associative and
 * commutative, and `identity` must change nothing.
 *
 * GPUCC_REDUCE(dot, float, 0, GPUCC_PLUS, (float, x), (float, y)) {
 *   return x * y;
 * } */
#define GPUCC_REDUCE(name, Result, identity, combine, ...)                                         \
  GPUCC_REDUCE_WITH_STATE(name, Result, Result, identity, combine, (Result), __VA_ARGS__)

/* The same with terms of another type, such as a struct, which `finish` turns into the result. */
#define GPUCC_REDUCE_WITH_STATE(name, Result, State, identity, combine, finish, ...)               \
  GPUCC_BODY(name, State, index, __VA_ARGS__);                                                     \
  GPUCC_STEP State gpucc_combine_##name(State gpucc_first, State gpucc_second) {                   \
    return combine(gpucc_first, gpucc_second);                                                     \
  }                                                                                                \
  GPUCC_STEP State gpucc_fold_##name(State gpucc_state, const gpucc_lanes *gpucc_all, unsigned) {  \
    const gpucc_pack *gpucc_inputs = gpucc_all->inputs;                                            \
    GPUCC_UNROLLED(gpucc_lane, gpucc_all->lanes) {                                                 \
      if (gpucc_lane < gpucc_all->used) {                                                          \
        int64_t gpucc_index = gpucc_all->index + gpucc_lane * gpucc_all->index_step;               \
        gpucc_state = gpucc_combine_##name(                                                        \
            gpucc_state, gpucc_body_##name(gpucc_index GPUCC_EACH(GPUCC_ELEMENT, __VA_ARGS__)));   \
      }                                                                                            \
    }                                                                                              \
    return gpucc_state;                                                                            \
  }                                                                                                \
  GPUCC_STEP uint64_t gpucc_finish_##name(State gpucc_state, unsigned) {                           \
    return GPUCC_TO_BITS(Result, finish(gpucc_state));                                             \
  }                                                                                                \
  GPUCC_STEP State gpucc_identity_##name(void) {                                                   \
    return identity;                                                                               \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, Result, State, gpucc_identity_##name(), gpucc_fold_##name,              \
                     gpucc_combine_##name, gpucc_finish_##name, __VA_ARGS__)                       \
  GPUCC_BODY(name, State, index, __VA_ARGS__)

#define GPUCC_PLUS(first, second) ((first) + (second))
#define GPUCC_TIMES(first, second) ((first) * (second))

/* ---- Their parts ---- */

#define GPUCC_PARAMETER(number, Type, name) , Type name
#define GPUCC_ELEMENT(number, Type, name) , GPUCC_LANE(Type, &gpucc_inputs[number], gpucc_lane)
#define GPUCC_BODY(name, Result, index, ...)                                                       \
  static Result gpucc_body_##name(                                                                 \
      __attribute__((__unused__)) int64_t index GPUCC_EACH(GPUCC_PARAMETER, __VA_ARGS__))

#endif
