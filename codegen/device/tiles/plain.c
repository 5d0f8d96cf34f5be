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

// The accesses claim the alignment that cp.async needs, so that --check tests it.
#define COPY(T, bytes)                                                                             \
  if (size == (bytes)) {                                                                           \
    typedef uint8_t __attribute__((aligned(bytes))) FirstByte;                                     \
    if (copied >= (bytes)) {                                                                       \
      *(T *)to = *(const T *)from;                                                                 \
      return;                                                                                      \
    }                                                                                              \
    *(T *)to = (T)0;                                                                               \
    if (copied > 0) {                                                                              \
      *(uint8_t *)to = *(const FirstByte *)from;                                                   \
      copy_other_bytes(to, from, copied);                                                          \
    }                                                                                              \
    return;                                                                                        \
  }

static void copy_other_bytes(uint8_t *to, const uint8_t *from, unsigned count) {
#pragma nounroll
  for (unsigned i = 1; i < count; i++) {
    to[i] = from[i];
  }
}

void __gpucc_builtin_start_copy(void *to, const void *from, unsigned size, unsigned copied) {
  COPY(uint32_t, 4)
  COPY(uint64_t, 8)
  COPY(Words4, 16)
  __builtin_trap();
}

void __gpucc_builtin_commit_copies(void) {
}

void __gpucc_builtin_await_copies(unsigned long batches) {
  (void)batches;
}
