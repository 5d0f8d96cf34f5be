// Most tests have too few blocks to merge, and inputs that all threads share, so a merged variant
// would have little to do. With -DCOPIES=4, four adjacent blocks each belong to another copy of the
// test, with memory of its own. With any -DCOPIES, a compiler must take the inputs to differ.
#ifndef TESTS_CONFORMANCE_COPIES_H
#define TESTS_CONFORMANCE_COPIES_H

#include "dialect.h"

#ifdef COPIES
#define ZERO_OF_THREAD(zero, thread) ((zero) * ((thread) + 1))
#else
#define ZERO_OF_THREAD(zero, thread) (zero)
#define COPIES 1
#endif

#if COPIES == 1
#define OWN_COPY 0U
#else
HELPER unsigned own_copy(void) {
  return blockIdx.x % COPIES;
}

HELPER uint3 within_copy(uint3 blocks) {
  return make_uint3(blocks.x / COPIES, blocks.y, blocks.z);
}

#define OWN_COPY own_copy()
#define blockIdx within_copy(blockIdx)
#define gridDim within_copy(gridDim)
#endif

#endif
