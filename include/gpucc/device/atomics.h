// Atomic operations on global and shared memory. Each returns the old value and, as in CUDA, orders
// no other access. Part of language.h.
#ifndef GPUCC_DEVICE_ATOMICS_H
#define GPUCC_DEVICE_ATOMICS_H

#define __GPUCC_ATOMIC(T, name, operation)                                                         \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(volatile T * address, T value) {                           \
    return operation((T *)address, value, __ATOMIC_RELAXED);                                       \
  }

#define __GPUCC_NUMBER_ATOMICS(T, unused)                                                          \
  __GPUCC_ATOMIC(T, atomicAdd, __atomic_fetch_add)                                                 \
  __GPUCC_FUNCTION T __GPUCC_NAME(atomicExch)(volatile T * address, T value) {                     \
    T old;                                                                                         \
    __atomic_exchange((T *)address, &value, &old, __ATOMIC_RELAXED);                               \
    return old;                                                                                    \
  }

#define __GPUCC_INTEGER_ATOMICS(T, unused)                                                         \
  __GPUCC_NUMBER_ATOMICS(T, )                                                                      \
  __GPUCC_ATOMIC(T, atomicSub, __atomic_fetch_sub)                                                 \
  __GPUCC_ATOMIC(T, atomicMin, __atomic_fetch_min)                                                 \
  __GPUCC_ATOMIC(T, atomicMax, __atomic_fetch_max)                                                 \
  __GPUCC_ATOMIC(T, atomicAnd, __atomic_fetch_and)                                                 \
  __GPUCC_ATOMIC(T, atomicOr, __atomic_fetch_or)                                                   \
  __GPUCC_ATOMIC(T, atomicXor, __atomic_fetch_xor)                                                 \
  __GPUCC_FUNCTION T __GPUCC_NAME(atomicCAS)(volatile T * address, T expected, T value) {          \
    __atomic_compare_exchange_n((T *)address, &expected, value, 0, __ATOMIC_RELAXED,               \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }

__GPUCC_EACH_INTEGER(__GPUCC_INTEGER_ATOMICS, )
__GPUCC_EACH_FLOAT(__GPUCC_NUMBER_ATOMICS, )

#endif
