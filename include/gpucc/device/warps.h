// Warp operations other than today's shuffles. Part of language.h.
#ifndef GPUCC_DEVICE_WARPS_H
#define GPUCC_DEVICE_WARPS_H

__GPUCC_FUNCTION unsigned __GPUCC_NAME(__activemask)(void) {
  return __gpucc_builtin_active_mask();
}

// The old forms, which have no mask, are for the lanes that are together at the call.
#define __GPUCC_VOTE(T, name, ...)                                                                 \
  __GPUCC_FUNCTION T __GPUCC_NAME(name##_sync)(unsigned mask, int predicate) {                     \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(int predicate) {                                           \
    return __GPUCC_NAME(name##_sync)(__gpucc_builtin_active_mask(), predicate);                    \
  }
__GPUCC_VOTE(unsigned, __ballot, __gpucc_builtin_ballot(mask, predicate != 0))
__GPUCC_VOTE(int, __any, __gpucc_builtin_ballot(mask, predicate != 0) != 0)
__GPUCC_VOTE(int, __all, __gpucc_builtin_ballot(mask, predicate == 0) == 0)

__GPUCC_FUNCTION int __GPUCC_NAME(__uni_sync)(unsigned mask, int predicate) {
  return __GPUCC_NAME(__all_sync)(mask, predicate) || !__GPUCC_NAME(__any_sync)(mask, predicate);
}

#define __GPUCC_OLD_SHUFFLE(T, name)                                                               \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(T value, unsigned operand, int width) {                    \
    return __GPUCC_NAME(name##_sync)(__gpucc_builtin_active_mask(), value, operand, width);        \
  }                                                                                                \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(T value, unsigned operand) {                               \
    return __GPUCC_NAME(name)(value, operand, __GPUCC_NAME(warpSize));                             \
  }
#define __GPUCC_OLD_SHUFFLES(T, unused)                                                            \
  __GPUCC_OLD_SHUFFLE(T, __shfl)                                                                   \
  __GPUCC_OLD_SHUFFLE(T, __shfl_up)                                                                \
  __GPUCC_OLD_SHUFFLE(T, __shfl_down)                                                              \
  __GPUCC_OLD_SHUFFLE(T, __shfl_xor)
__GPUCC_EACH_INTEGER(__GPUCC_OLD_SHUFFLES, )
__GPUCC_EACH_FLOAT(__GPUCC_OLD_SHUFFLES, )

#define __GPUCC_MATCHES(T, unused)                                                                 \
  __GPUCC_FUNCTION unsigned __GPUCC_NAME(__match_any_sync)(unsigned mask, T value) {               \
    __GPUCC_WORDS(T, value);                                                                       \
    unsigned lanes = __gpucc_builtin_match(mask, bits.words[0]);                                   \
    return sizeof(T) > sizeof(unsigned) ? lanes & __gpucc_builtin_match(mask, bits.words[1])       \
                                        : lanes;                                                   \
  }                                                                                                \
  __GPUCC_FUNCTION unsigned __GPUCC_NAME(__match_all_sync)(unsigned mask, T value, int *is_same) { \
    unsigned lanes = __gpucc_builtin_ballot(mask, 1);                                              \
    *is_same = __GPUCC_NAME(__match_any_sync)(mask, value) == lanes;                               \
    return *is_same ? lanes : 0;                                                                   \
  }
__GPUCC_EACH_INTEGER(__GPUCC_MATCHES, )
__GPUCC_EACH_FLOAT(__GPUCC_MATCHES, )

#define __GPUCC_REDUCTION(T, name, operation)                                                      \
  __GPUCC_FUNCTION T __GPUCC_NAME(__reduce_##name##_sync)(unsigned mask, T value) {                \
    return (T)__gpucc_builtin_warp_reduce(mask, (unsigned)value, __GPUCC_REDUCE_##operation);      \
  }
__GPUCC_REDUCTION(int, add, ADD)
__GPUCC_REDUCTION(int, min, MIN)
__GPUCC_REDUCTION(int, max, MAX)
__GPUCC_REDUCTION(unsigned, add, ADD)
__GPUCC_REDUCTION(unsigned, min, UNSIGNED_MIN)
__GPUCC_REDUCTION(unsigned, max, UNSIGNED_MAX)
__GPUCC_REDUCTION(unsigned, and, AND)
__GPUCC_REDUCTION(unsigned, or, OR)
__GPUCC_REDUCTION(unsigned, xor, XOR)

#endif
