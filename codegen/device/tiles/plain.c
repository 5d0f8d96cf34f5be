// The builtins for tiles and copies, for a target that has no instructions for them. Another
// library is linked first, and this one gives whatever that lacks.
#include "codegen/device/tiles/by_shuffles.h"

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  return place_in_quarters(role, lane, index);
}

unsigned __gpucc_builtin_tile_load(void *tile, const void *from, long stride, unsigned role,
                                   unsigned order) {
  (void)tile, (void)from, (void)stride, (void)role, (void)order;
  return false;
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  multiply_by_shuffles(sum, a, b, is_bfloat16);
}

#define COPY(bytes)                                                                                \
  if (size == (bytes) && copied == (bytes)) {                                                      \
    __builtin_memcpy(__builtin_assume_aligned(to, bytes), __builtin_assume_aligned(from, bytes),   \
                     bytes);                                                                       \
    return;                                                                                        \
  }

void __gpucc_builtin_start_copy(void *to, const void *from, unsigned size, unsigned copied) {
  COPY(4)
  COPY(8)
  COPY(16)
#pragma nounroll
  for (unsigned i = 0; i < size; i++) {
    ((char *)to)[i] = i < copied ? ((const char *)from)[i] : 0;
  }
}

void __gpucc_builtin_commit_copies(void) {
}

void __gpucc_builtin_await_copies(unsigned long batches) {
  (void)batches;
}
