// The builtins for indices, threads and integers, on NVIDIA GPUs.
#include "ir/device/reduce.h"

#include <gpucc/device/builtins.h>

#define INDEX(name, special_register)                                                              \
  unsigned __gpucc_builtin_##name(void) {                                                          \
    return (unsigned)__nvvm_read_ptx_sreg_##special_register();                                    \
  }
#define INDICES(name, special_register)                                                            \
  INDEX(name##_x, special_register##_x)                                                            \
  INDEX(name##_y, special_register##_y)                                                            \
  INDEX(name##_z, special_register##_z)

INDICES(thread_index, tid)
INDICES(block_index, ctaid)
INDICES(block_size, ntid)
INDICES(grid_size, nctaid)

void __gpucc_builtin_block_barrier(void) {
  __syncthreads();
}

unsigned __gpucc_builtin_block_count(unsigned predicate) {
  return (unsigned)__nvvm_bar0_popc((int)predicate);
}

void __gpucc_builtin_warp_barrier(unsigned mask) {
  __nvvm_bar_warp_sync(mask);
}

void __gpucc_builtin_block_fence(void) {
  __nvvm_membar_cta();
}

void __gpucc_builtin_device_fence(void) {
  __nvvm_membar_gl();
}

void __gpucc_builtin_system_fence(void) {
  __nvvm_membar_sys();
}

// The last operand of shfl.sync holds the bits of a lane's number that pick its segment, and the
// last lane of a segment that can be read; for "up", the first.
enum { WARP_SIZE = 32, SEGMENT_SHIFT = 8, FIRST_LANE = 0, LAST_LANE = 31 };

#define SHUFFLE(name, mode, bound)                                                                 \
  unsigned __gpucc_builtin_##name(unsigned mask, unsigned value, unsigned operand,                 \
                                  unsigned width) {                                                \
    return (unsigned)__nvvm_shfl_sync_##mode##_i32(                                                \
        mask, (int)value, (int)operand, (int)((WARP_SIZE - width) << SEGMENT_SHIFT | (bound)));    \
  }

SHUFFLE(shuffle, idx, LAST_LANE)
SHUFFLE(shuffle_up, up, FIRST_LANE)
SHUFFLE(shuffle_down, down, LAST_LANE)
SHUFFLE(shuffle_xor, bfly, LAST_LANE)

unsigned __gpucc_builtin_ballot(unsigned mask, unsigned predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate != 0);
}

unsigned __gpucc_builtin_match(unsigned mask, unsigned value) {
  return __nvvm_match_any_sync_i32(mask, value);
}

unsigned __gpucc_builtin_active_mask(void) {
  return __nvvm_activemask();
}

// Clang refuses its own builtins for these below sm_80, which is what this file is compiled for.
#define REDUX(name) unsigned redux_##name(unsigned, unsigned) __asm__("llvm.nvvm.redux.sync." #name)
REDUX(add);
REDUX(min);
REDUX(max);
REDUX(umin);
REDUX(umax);
REDUX(and);
REDUX(or);
REDUX(xor);

static unsigned reduce_in_hardware(unsigned mask, unsigned value, unsigned operation) {
  switch (operation) {
  case __GPUCC_REDUCE_ADD:
    return redux_add(value, mask);
  case __GPUCC_REDUCE_MIN:
    return redux_min(value, mask);
  case __GPUCC_REDUCE_MAX:
    return redux_max(value, mask);
  case __GPUCC_REDUCE_UNSIGNED_MIN:
    return redux_umin(value, mask);
  case __GPUCC_REDUCE_UNSIGNED_MAX:
    return redux_umax(value, mask);
  case __GPUCC_REDUCE_AND:
    return redux_and(value, mask);
  case __GPUCC_REDUCE_OR:
    return redux_or(value, mask);
  default:
    return redux_xor(value, mask);
  }
}

unsigned __gpucc_builtin_warp_reduce(unsigned mask, unsigned value, unsigned operation) {
  if (__nvvm_reflect("__CUDA_ARCH") >= 800) {
    return reduce_in_hardware(mask, value, operation);
  }
  unsigned lanes = __gpucc_builtin_ballot(mask, 1);
  unsigned result = __gpucc_builtin_shuffle(mask, value, __builtin_ctz(lanes), WARP_SIZE);
  while ((lanes &= lanes - 1) != 0) {
    result = reduce_pair(operation, result,
                         __gpucc_builtin_shuffle(mask, value, __builtin_ctz(lanes), WARP_SIZE));
  }
  return result;
}

// In prmt, the fourth bit of each selector would ask for the byte's sign.
unsigned __gpucc_builtin_permute_bytes(unsigned low, unsigned high, unsigned selector) {
  return __nvvm_prmt(low, high, selector & 0x7777);
}

unsigned dot_signed(unsigned, unsigned, unsigned) __asm__("llvm.nvvm.idp4a.s.s");
unsigned dot_unsigned(unsigned, unsigned, unsigned) __asm__("llvm.nvvm.idp4a.u.u");

unsigned __gpucc_builtin_dot_bytes(unsigned x, unsigned y, unsigned sum, unsigned is_signed) {
  return is_signed ? dot_signed(x, y, sum) : dot_unsigned(x, y, sum);
}
