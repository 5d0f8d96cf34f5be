// The builtin block_count, made of barriers and a word of shared memory.
#ifndef IR_DEVICE_COUNT_H
#define IR_DEVICE_COUNT_H

#include "ir/device/spaces.h"

#include <gpucc/device/builtins.h>

static inline unsigned count_in_block(bool is_first_thread, unsigned predicate) {
  static __attribute__((address_space(SPACE_SHARED), loader_uninitialized)) unsigned count;
  __gpucc_builtin_block_barrier();
  if (is_first_thread) {
    count = 0;
  }
  __gpucc_builtin_block_barrier();
  if (predicate != 0) {
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  }
  __gpucc_builtin_block_barrier();
  return count;
}

#endif
