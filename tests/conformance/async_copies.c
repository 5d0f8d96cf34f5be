// Asynchronous copies from global to shared memory.
#include "test.h"

#include <cuda_pipeline.h>

enum { THREADS = 64, WIDEST = 16, JUNK = 0xa5, BATCHES = 12 };

HELPER unsigned char byte_at(unsigned index) {
  return (unsigned char)(random_bits(index, 0) | 1);
}

// Each thread writes the bytes that it will copy, and spoils the place that they go to.
HELPER const unsigned char *prepare(Test test, unsigned char *shared, unsigned count) {
  unsigned char *source = (unsigned char *)test.memory + test.thread * count;
#pragma unroll 1
  for (unsigned i = 0; i < count; i++) {
    source[i] = byte_at(test.thread * count + i);
    shared[i] = JUNK;
  }
  return source;
}

HELPER void finish_copies(void) {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

HELPER void check_copy(Test test, const unsigned char *got, unsigned size, unsigned zeros) {
#pragma unroll 1
  for (unsigned i = 0; i < WIDEST; i++) {
    unsigned char copied = i < size - zeros ? byte_at(test.thread * WIDEST + i) : 0;
    SAME(got[i], i < size ? copied : JUNK);
  }
}

#define COPY(size, zeros, ...)                                                                     \
  __shared__ __align__(WIDEST)                                                                     \
  unsigned char shared[THREADS][WIDEST];                                                           \
  unsigned char *own = shared[test.thread];                                                        \
  __pipeline_memcpy_async(own, prepare(test, own, WIDEST), __VA_ARGS__);                           \
  finish_copies();                                                                                 \
  check_copy(test, own, size, zeros)

TEST(four_bytes, .threads = THREADS) {
  COPY(4, 0, 4);
}

TEST(eight_bytes, .threads = THREADS) {
  COPY(8, 0, 8);
}

TEST(sixteen_bytes, .threads = THREADS) {
  COPY(16, 0, 16);
}

TEST(zeros_at_the_end, .threads = THREADS) {
  COPY(16, 6, 16, 6);
}

TEST(sizes_known_at_run_time, .threads = THREADS) {
  unsigned size = UINT(4 << test.thread % 3);
  unsigned zeros = test.thread / 3 % (size + 1);
  COPY(size, zeros, size, zeros);
}

TEST(a_barrier_shows_them_to_others, .threads = THREADS) {
  __shared__ __align__(WIDEST) unsigned char shared[THREADS][WIDEST];
  __pipeline_memcpy_async(shared[test.thread], prepare(test, shared[test.thread], WIDEST), WIDEST);
  finish_copies();
  __syncthreads();
  unsigned other = (test.thread + 33) % THREADS;
  SAME(shared[other][WIDEST - 1], byte_at(other * WIDEST + WIDEST - 1));
}

TEST(batches_end_in_order, .threads = THREADS, .shared_bytes = THREADS * BATCHES * 4) {
  extern __shared__ __align__(WIDEST) unsigned char dynamic[];
  unsigned char *own = dynamic + test.thread * BATCHES * 4;
  const unsigned char *source = prepare(test, own, BATCHES * 4);
  for (int batch = 0; batch < BATCHES; batch++) {
    __pipeline_memcpy_async(own + batch * 4, source + batch * 4, 4);
    __pipeline_commit();
  }
  for (int batch = 0; batch < INT(BATCHES); batch++) {
    __pipeline_wait_prior(BATCHES - 1 - batch);
    SAME(own[batch * 4 + 3], byte_at((test.thread * BATCHES + batch) * 4 + 3));
  }
}
