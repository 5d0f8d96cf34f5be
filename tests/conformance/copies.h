// As they are written, most tests would leave a merged variant little to do. They have one block,
// inputs that all threads share, and calls that are not inlined. Two macros change that:
//
// - With -DCOPIES=4, four adjacent blocks each belong to another copy of the test, with memory of
//   its own. The compiler must take each thread's inputs to differ, and may inline anything.
// - With -DONE_INDEX too, threadIdx.x and blockIdx.x are worked out from the index in the grid, so
//   that adjacent threads can be merged.
#ifndef TESTS_CONFORMANCE_COPIES_H
#define TESTS_CONFORMANCE_COPIES_H

#include "dialect.h"

#ifndef COPIES
#define COPIES 1
#define OWN_COPY 0U
#define ZERO_OF_THREAD(zero, thread) (zero)
#else

HELPER uint3 with_x(uint3 indices, unsigned x) {
  return make_uint3(x, indices.y, indices.z);
}

#ifdef ONE_INDEX
HELPER unsigned real_block(void) {
  return (blockIdx.x * blockDim.x + threadIdx.x) / blockDim.x;
}

HELPER unsigned real_thread(void) {
  return (blockIdx.x * blockDim.x + threadIdx.x) % blockDim.x;
}

#define threadIdx with_x(threadIdx, real_thread())
#else
HELPER unsigned real_block(void) {
  return blockIdx.x;
}
#endif

#define OWN_COPY (real_block() % COPIES)
#define ZERO_OF_THREAD(zero, thread) ((zero) * ((thread) + 1))
#define blockIdx with_x(blockIdx, real_block() / COPIES)
#define gridDim with_x(gridDim, gridDim.x / COPIES)
#undef __noinline__
#define __noinline__

#endif
#endif
