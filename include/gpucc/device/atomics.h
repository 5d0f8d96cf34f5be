// Atomic operations on global and shared memory. Each returns the old value and, as in CUDA, orders
// no other access. Part of language.h.
#ifndef GPUCC_DEVICE_ATOMICS_H
#define GPUCC_DEVICE_ATOMICS_H

// Clang gives atomics no scope on this target. The front end takes this section to mean "system".
#define __GPUCC_SYSTEM_WIDE __attribute__((__section__("gpucc.system")))

#define __GPUCC_IN_SCOPE(attribute, T, name, parameters, ...)                                      \
  __GPUCC_FUNCTION attribute T __GPUCC_NAME(name) parameters {                                     \
    __VA_ARGS__                                                                                    \
  }

// The device's scope takes in the block's, and costs no more.
#ifdef __GPUCC_COMMON_PART
#define __GPUCC_ATOMIC(...) __GPUCC_IN_SCOPE(, __VA_ARGS__)
#else
#define __GPUCC_ATOMIC(T, name, ...)                                                               \
  __GPUCC_IN_SCOPE(, T, name, __VA_ARGS__)                                                         \
  __GPUCC_IN_SCOPE(, T, name##_block, __VA_ARGS__)                                                 \
  __GPUCC_IN_SCOPE(__GPUCC_SYSTEM_WIDE, T, name##_system, __VA_ARGS__)
#endif

#define __GPUCC_UPDATE(T, name, operation)                                                         \
  __GPUCC_ATOMIC(T, name, (volatile T * address, T value),                                         \
                 return __atomic_fetch_##operation((T *)address, value, __ATOMIC_RELAXED);)

#define __GPUCC_COMPARE_AND_SWAP(T)                                                                \
  __GPUCC_ATOMIC(T, atomicCAS, (volatile T * address, T expected, T value),                        \
                 __atomic_compare_exchange_n((T *)address, &expected, value, 0, __ATOMIC_RELAXED,  \
                                             __ATOMIC_RELAXED);                                    \
                 return expected;)

#define __GPUCC_NUMBER_ATOMICS(T, unused)                                                          \
  __GPUCC_UPDATE(T, atomicAdd, add)                                                                \
  __GPUCC_ATOMIC(T, atomicExch, (volatile T * address, T value), T old;                            \
                 __atomic_exchange((T *)address, &value, &old, __ATOMIC_RELAXED); return old;)

#define __GPUCC_INTEGER_ATOMICS(T, unused)                                                         \
  __GPUCC_NUMBER_ATOMICS(T, )                                                                      \
  __GPUCC_UPDATE(T, atomicSub, sub)                                                                \
  __GPUCC_UPDATE(T, atomicMin, min)                                                                \
  __GPUCC_UPDATE(T, atomicMax, max)                                                                \
  __GPUCC_UPDATE(T, atomicAnd, and)                                                                \
  __GPUCC_UPDATE(T, atomicOr, or)                                                                  \
  __GPUCC_UPDATE(T, atomicXor, xor)                                                                \
  __GPUCC_COMPARE_AND_SWAP(T)

__GPUCC_EACH_INTEGER(__GPUCC_INTEGER_ATOMICS, )
__GPUCC_EACH_FLOAT(__GPUCC_NUMBER_ATOMICS, )
__GPUCC_COMPARE_AND_SWAP(unsigned short)
__GPUCC_UPDATE(unsigned, atomicInc, uinc)
__GPUCC_UPDATE(unsigned, atomicDec, udec)

// As in CUDA, each element is atomic by itself.
#define __GPUCC_ADD_ELEMENTS(T)                                                                    \
  __GPUCC_ATOMIC(                                                                                  \
      T, atomicAdd, (T * address, T value), float *elements = (float *)&value;                     \
      _Pragma("unroll") for (unsigned i = 0; i < sizeof(T) / sizeof(float); i++) {                 \
        elements[i] = __atomic_fetch_add((float *)address + i, elements[i], __ATOMIC_RELAXED);     \
      } return value;)
__GPUCC_ADD_ELEMENTS(__GPUCC_NAME(float2))
__GPUCC_ADD_ELEMENTS(__GPUCC_NAME(float4))

#endif
