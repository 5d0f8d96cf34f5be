// Accesses to elements as bits. With a constant size, each is one instruction.
#ifndef LIBS_ARRAY_KERNELS_WORDS_H
#define LIBS_ARRAY_KERNELS_WORDS_H

#include <stdint.h>

// The CPU device has no use for the kernels that are written for GPUs, which are slow to compile
// for it. It keeps only their heads, so that every choice of targets has their launchers. The tests
// ask for the bodies too, to run them under --check.
#if !defined(__GPUCC_CPU__) || defined(GPU_KERNELS_ON_CPU)
#define ONLY_ON_GPU(call) call
#else
#define ONLY_ON_GPU(call) __trap()
#endif

enum { WARP_LANES = 32 };
#define ALL_LANES 0xffffffffU

static __forceinline__ uint64_t load_word(const void *words, uint64_t index, unsigned bytes) {
  switch (bytes) {
  case sizeof(uint8_t):
    return ((const uint8_t *)words)[index];
  case sizeof(uint16_t):
    return ((const uint16_t *)words)[index];
  case sizeof(uint32_t):
    return ((const uint32_t *)words)[index];
  default:
    return ((const uint64_t *)words)[index];
  }
}

static __forceinline__ void store_word(void *words, uint64_t index, unsigned bytes, uint64_t word) {
  switch (bytes) {
  case sizeof(uint8_t):
    ((uint8_t *)words)[index] = (uint8_t)word;
    break;
  case sizeof(uint16_t):
    ((uint16_t *)words)[index] = (uint16_t)word;
    break;
  case sizeof(uint32_t):
    ((uint32_t *)words)[index] = (uint32_t)word;
    break;
  default:
    ((uint64_t *)words)[index] = word;
  }
}

// Calls a function with a size of up to `most` bytes as a constant, in its first argument. That
// takes the choice out of the function's loops.
#define WITH_WORD_BYTES(bytes, most, function, ...)                                                \
  ((most) == 8 && (bytes) == 8 ? function(8, __VA_ARGS__)                                          \
   : (bytes) == 4              ? function(4, __VA_ARGS__)                                          \
   : (bytes) == 2              ? function(2, __VA_ARGS__)                                          \
                               : function(1, __VA_ARGS__))

#endif
