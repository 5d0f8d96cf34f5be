// Barriers, fences, clocks, the device's index and warp shuffles. Part of language.h.
#ifndef GPUCC_DEVICE_THREADS_H
#define GPUCC_DEVICE_THREADS_H

__GPUCC_FUNCTION void __GPUCC_NAME(__syncthreads)(void) {
  __gpucc_builtin_block_barrier();
}

__GPUCC_FUNCTION int __GPUCC_NAME(__syncthreads_count)(int predicate) {
  return (int)__gpucc_builtin_block_count(predicate != 0);
}

__GPUCC_FUNCTION int __GPUCC_NAME(__syncthreads_and)(int predicate) {
  return __gpucc_builtin_block_count(predicate == 0) == 0;
}

__GPUCC_FUNCTION int __GPUCC_NAME(__syncthreads_or)(int predicate) {
  return __gpucc_builtin_block_count(predicate != 0) != 0;
}

__GPUCC_FUNCTION void __GPUCC_NAME(__syncwarp)(unsigned mask) {
  __gpucc_builtin_warp_barrier(mask);
}

__GPUCC_FUNCTION void __GPUCC_NAME(__syncwarp)(void) {
  __gpucc_builtin_warp_barrier(~0U);
}

__GPUCC_FUNCTION void __GPUCC_NAME(__threadfence_block)(void) {
  __gpucc_builtin_block_fence();
}

__GPUCC_FUNCTION void __GPUCC_NAME(__threadfence)(void) {
  __gpucc_builtin_device_fence();
}

__GPUCC_FUNCTION void __GPUCC_NAME(__threadfence_system)(void) {
  __gpucc_builtin_system_fence();
}

typedef long __GPUCC_NAME(clock_t);

__GPUCC_FUNCTION long long __GPUCC_NAME(clock64)(void) {
  return (long long)__builtin_readcyclecounter();
}

__GPUCC_FUNCTION long __GPUCC_NAME(clock)(void) {
  return (long)__builtin_readcyclecounter();
}

// CUDA allows any pause from none to twice the time.
__GPUCC_FUNCTION void __GPUCC_NAME(__nanosleep)(unsigned nanoseconds) {
  (void)nanoseconds;
}

__GPUCC_FUNCTION int __GPUCC_NAME(gpucc_device_index)(void) {
  return __gpucc_builtin_device_index();
}

// A value moves, and is compared, 32 bits at a time.
#define __GPUCC_WORDS(T, value)                                                                    \
  union {                                                                                          \
    unsigned words[2];                                                                             \
    T whole;                                                                                       \
  } bits = {{0}};                                                                                  \
  bits.whole = value

#define __GPUCC_SHUFFLE(T, name, builtin)                                                          \
  __GPUCC_FUNCTION T __GPUCC_NAME(name##_sync)(unsigned mask, T value, unsigned operand,           \
                                               int width) {                                        \
    __GPUCC_WORDS(T, value);                                                                       \
    bits.words[0] = builtin(mask, bits.words[0], operand, width);                                  \
    if (sizeof(T) > sizeof(unsigned)) {                                                            \
      bits.words[1] = builtin(mask, bits.words[1], operand, width);                                \
    }                                                                                              \
    return bits.whole;                                                                             \
  }                                                                                                \
  __GPUCC_FUNCTION T __GPUCC_NAME(name##_sync)(unsigned mask, T value, unsigned operand) {         \
    return __GPUCC_NAME(name##_sync)(mask, value, operand, __GPUCC_NAME(warpSize));                \
  }

#define __GPUCC_SHUFFLES(T, unused)                                                                \
  __GPUCC_SHUFFLE(T, __shfl, __gpucc_builtin_shuffle)                                              \
  __GPUCC_SHUFFLE(T, __shfl_up, __gpucc_builtin_shuffle_up)                                        \
  __GPUCC_SHUFFLE(T, __shfl_down, __gpucc_builtin_shuffle_down)                                    \
  __GPUCC_SHUFFLE(T, __shfl_xor, __gpucc_builtin_shuffle_xor)
__GPUCC_EACH_INTEGER(__GPUCC_SHUFFLES, )
__GPUCC_EACH_FLOAT(__GPUCC_SHUFFLES, )

#endif
