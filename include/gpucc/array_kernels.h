/* For kernel files: maps and reductions of your own, which the host runs on arrays with
 * gpucc_array_map and gpucc_array_reduce. Each macro is followed by the body of a function of one
 * element of each input. An input is written (Type, name), and there are one to six. */
#ifndef GPUCC_ARRAY_KERNELS_H
#define GPUCC_ARRAY_KERNELS_H

#include <gpucc/array_work.h>

#include <stdbool.h>

#include "array_packs.inc"

#include "array_map.inc"
#include "array_reduce.inc"

/* GPUCC_MAP(axpy, float, (float, a), (float, x), (float, y)) {
 *   return a * x + y;
 * } */
#define GPUCC_MAP(name, Result, ...)                                                               \
  GPUCC_CHOOSE(GPUCC_DEFINE_MAP, __VA_ARGS__)(name, Result, __VA_ARGS__)

/* The body gives an element's term, and may use `index`, its int64_t place among those that are
 * reduced. `combine` names a function or macro of two terms. It must be associative and
 * commutative, and `identity` must change nothing. An identity with a comma in braces needs
 * parentheses round it.
 *
 * GPUCC_REDUCE(dot, float, 0, GPUCC_PLUS, (float, x), (float, y)) {
 *   return x * y;
 * } */
#define GPUCC_REDUCE(name, Result, identity, combine, ...)                                         \
  GPUCC_REDUCE_WITH_STATE(name, Result, Result, identity, combine, (Result), __VA_ARGS__)

/* The same with terms of another type, such as a struct, which `finish` turns into the result. */
#define GPUCC_REDUCE_WITH_STATE(name, Result, State, identity, combine, finish, ...)               \
  GPUCC_CHOOSE(GPUCC_DEFINE_REDUCTION, __VA_ARGS__)(name, Result, State, identity, combine,        \
                                                    finish, __VA_ARGS__)

#define GPUCC_PLUS(first, second) ((first) + (second))
#define GPUCC_TIMES(first, second) ((first) * (second))

/* ---- The checks of their arguments ---- */

/* Gives `define`, or a macro that makes a short error where that would make hundreds. A comma in an
 * identity shifts the arguments, and so shows here as an input without parentheses. */
#define GPUCC_CHOOSE(define, ...)                                                                  \
  GPUCC_SECOND(GPUCC_SEVENTH(__VA_ARGS__, , , , , , , ) GPUCC_EACH_FORM(__VA_ARGS__), define, )
#define GPUCC_SECOND(...) GPUCC_SECOND_OF(__VA_ARGS__)
#define GPUCC_SECOND_OF(first, second, ...) second

/* Each of these is empty, or puts a refusal in the second place. */
#define GPUCC_SEVENTH(a, b, c, d, e, f, seventh, ...) GPUCC_IF_ANY(GPUCC_REFUSE_COUNT, seventh)
#define GPUCC_EACH_FORM(...) GPUCC_FORMS(__VA_ARGS__, (, ), (, ), (, ), (, ), (, ), )
#define GPUCC_FORMS(a, b, c, d, e, f, ...)                                                         \
  GPUCC_FORM(a) GPUCC_FORM(b) GPUCC_FORM(c) GPUCC_FORM(d) GPUCC_FORM(e) GPUCC_FORM(f)
#define GPUCC_FORM(input) GPUCC_IF_ANY(GPUCC_REFUSE_FORM, GPUCC_UNLESS_PAIR input)
#define GPUCC_UNLESS_PAIR(Type, name)
#define GPUCC_IF_ANY(refusal, ...) __VA_OPT__(, refusal, )

#define GPUCC_REFUSE_COUNT(name, Result, ...)                                                      \
  _Static_assert(0, "'" #name "' has more than six inputs");                                       \
  Result gpucc_body_##name(void)
#define GPUCC_REFUSE_FORM(name, Result, ...)                                                       \
  _Static_assert(0, "'" #name "' needs inputs of the form (Type, name), and parentheses round an " \
                    "identity that has a comma");                                                  \
  Result gpucc_body_##name(void)

/* A failed assertion quotes its condition, so that gets a name. */
#define GPUCC_REQUIRE(label, condition, message)                                                   \
  __extension__ enum { label = (condition) };                                                      \
  _Static_assert(label, message)

#define GPUCC_AND_IS_ELEMENT(number, Type, name) &&GPUCC_TYPE_OF(Type) != GPUCC_NO_TYPE
#define GPUCC_CHECK_TYPES(name, Result, ...)                                                       \
  GPUCC_REQUIRE(gpucc_types_fit_##name,                                                            \
                GPUCC_TYPE_OF(Result) !=                                                           \
                    GPUCC_NO_TYPE GPUCC_EACH(GPUCC_AND_IS_ELEMENT, __VA_ARGS__),                   \
                "the result and the inputs must be integers other than bool, or floats")

/* An operator or a cast before (first, second) would compile, as one before a comma expression. */
#define GPUCC_CHECK_COMBINE(name, combine)                                                         \
  GPUCC_REQUIRE(gpucc_combine_is_name_##name, !__builtin_strchr("+-*/%&|^!~<>=(", #combine[0]),    \
                "'combine' must name a function or macro, such as GPUCC_PLUS, not an operator")

/* ---- Their parts ---- */

#define GPUCC_NO_OPTION __attribute__((__unused__)) unsigned gpucc_option
#define GPUCC_PARAMETER(number, Type, name) , Type name
#define GPUCC_ELEMENT(number, Type, name) , GPUCC_LANE(Type, &gpucc_inputs[number], gpucc_lane)
#define GPUCC_BODY(name, Result, index, ...)                                                       \
  static __typeof_unqual__(Result) gpucc_body_##name(                                              \
      __attribute__((__unused__)) int64_t index GPUCC_EACH(GPUCC_PARAMETER, __VA_ARGS__))

#define GPUCC_DEFINE_MAP(name, Result, ...)                                                        \
  GPUCC_CHECK_TYPES(name, Result, __VA_ARGS__);                                                    \
  GPUCC_BODY(name, Result, gpucc_index, __VA_ARGS__);                                              \
  GPUCC_STEP void gpucc_compute_##name(gpucc_pack *gpucc_result, const gpucc_pack *gpucc_inputs,   \
                                       int gpucc_count, GPUCC_NO_OPTION) {                         \
    GPUCC_UNROLLED(gpucc_lane, gpucc_count) {                                                      \
      GPUCC_SET_LANE(Result, gpucc_result, gpucc_lane,                                             \
                     gpucc_body_##name(0 GPUCC_EACH(GPUCC_ELEMENT, __VA_ARGS__)));                 \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Result, gpucc_compute_##name, __VA_ARGS__)                                 \
  GPUCC_BODY(name, Result, gpucc_index, __VA_ARGS__)

#define GPUCC_DEFINE_REDUCTION(name, Result, State, identity, combine, finish, ...)                \
  GPUCC_CHECK_COMBINE(name, combine);                                                              \
  GPUCC_CHECK_TYPES(name, Result, __VA_ARGS__);                                                    \
  typedef __typeof_unqual__(State) gpucc_term_##name;                                              \
  GPUCC_REDUCE_TERMS(name, Result, gpucc_term_##name, identity, combine, finish, __VA_ARGS__)

#define GPUCC_REDUCE_TERMS(name, Result, State, identity, combine, finish, ...)                    \
  GPUCC_BODY(name, State, index, __VA_ARGS__);                                                     \
  GPUCC_STEP State gpucc_combine_##name(State gpucc_first, State gpucc_second) {                   \
    return combine(gpucc_first, gpucc_second);                                                     \
  }                                                                                                \
  GPUCC_STEP State gpucc_fold_##name(State gpucc_state, const gpucc_lanes *gpucc_all,              \
                                     GPUCC_NO_OPTION) {                                            \
    const gpucc_pack *gpucc_inputs = gpucc_inputs_of(gpucc_all);                                   \
    GPUCC_UNROLLED(gpucc_lane, gpucc_lane_count(gpucc_all)) {                                      \
      if (gpucc_is_used(gpucc_all, gpucc_lane)) {                                                  \
        int64_t gpucc_index = gpucc_index_of(gpucc_all, gpucc_lane);                               \
        gpucc_state = gpucc_combine_##name(                                                        \
            gpucc_state, gpucc_body_##name(gpucc_index GPUCC_EACH(GPUCC_ELEMENT, __VA_ARGS__)));   \
      }                                                                                            \
    }                                                                                              \
    return gpucc_state;                                                                            \
  }                                                                                                \
  GPUCC_STEP uint64_t gpucc_finish_##name(State gpucc_state, GPUCC_NO_OPTION) {                    \
    return GPUCC_TO_BITS(Result, finish(gpucc_state));                                             \
  }                                                                                                \
  GPUCC_STEP State gpucc_identity_##name(void) {                                                   \
    return identity;                                                                               \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, Result, State, gpucc_identity_##name(), gpucc_fold_##name,              \
                     gpucc_combine_##name, gpucc_finish_##name, __VA_ARGS__)                       \
  GPUCC_BODY(name, State, index, __VA_ARGS__)

#endif
