// A kernel that takes milliseconds, so that work which fails to wait for it sees the old value.
#ifndef TESTS_RUN_SLOW_H
#define TESTS_RUN_SLOW_H

enum { SLOW_ROUNDS = 1 << 21 };

// The generator is linear, so the host can skip to its end.
enum { SLOW_FACTOR = 1664525, SLOW_STEP = 1013904223 };

#ifdef __GPUCC__

__global__ void slowly(unsigned *to, const unsigned *from, int rounds) {
  unsigned value = *from;
#pragma unroll 1
  for (int i = 0; i < rounds; i++) {
    value = value * SLOW_FACTOR + SLOW_STEP;
  }
  *to = value;
}

__global__ void quickly(unsigned *to, const unsigned *from) {
  *to = *from;
}

#else
#include "harness.h"

static inline unsigned after_slowly(unsigned value) {
  unsigned factor = SLOW_FACTOR;
  unsigned step = SLOW_STEP;
  for (int rounds = 1; rounds < SLOW_ROUNDS; rounds *= 2) {
    step += step * factor;
    factor *= factor;
  }
  return value * factor + step;
}

static inline gpucc_config one_thread_on(gpucc_stream stream) {
  return (gpucc_config){.grid = {1, 1, 1}, .block = {1, 1, 1}, .stream = stream};
}

#define SLOWLY(stream, to, from) OK(slowly_launch(one_thread_on(stream), to, from, SLOW_ROUNDS))
#define QUICKLY(stream, to, from) OK(quickly_launch(one_thread_on(stream), to, from))

#endif
#endif
