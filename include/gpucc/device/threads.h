// Barriers, fences and warp shuffles. Part of language.h.
#ifndef GPUCC_DEVICE_THREADS_H
#define GPUCC_DEVICE_THREADS_H

__GPUCC_FUNCTION void __GPUCC_NAME(__syncthreads)(void) {
  __gpucc_builtin_block_barrier();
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

// A value moves 32 bits at a time.
#define __GPUCC_SHUFFLE(T, name, builtin)                                                          \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(unsigned mask, T value, unsigned operand, int width) {     \
    union {                                                                                        \
      T whole;                                                                                     \
      unsigned words[2];                                                                           \
    } bits = {value};                                                                              \
    bits.words[0] = builtin(mask, bits.words[0], operand, width);                                  \
    if (sizeof(T) > sizeof(unsigned)) {                                                            \
      bits.words[1] = builtin(mask, bits.words[1], operand, width);                                \
    }                                                                                              \
    return bits.whole;                                                                             \
  }                                                                                                \
  __GPUCC_FUNCTION T __GPUCC_NAME(name)(unsigned mask, T value, unsigned operand) {                \
    return __GPUCC_NAME(name)(mask, value, operand, __GPUCC_NAME(warpSize));                       \
  }

#define __GPUCC_SHUFFLES(T, unused)                                                                \
  __GPUCC_SHUFFLE(T, __shfl_sync, __gpucc_builtin_shuffle)                                         \
  __GPUCC_SHUFFLE(T, __shfl_up_sync, __gpucc_builtin_shuffle_up)                                   \
  __GPUCC_SHUFFLE(T, __shfl_down_sync, __gpucc_builtin_shuffle_down)                               \
  __GPUCC_SHUFFLE(T, __shfl_xor_sync, __gpucc_builtin_shuffle_xor)

__GPUCC_EACH_INTEGER(__GPUCC_SHUFFLES, )
__GPUCC_EACH_FLOAT(__GPUCC_SHUFFLES, )

#endif
