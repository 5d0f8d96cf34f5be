// The builtins other than maths, on NVIDIA GPUs.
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

void __gpucc_builtin_warp_barrier(unsigned mask) {
  __nvvm_bar_warp_sync(mask);
}

void __gpucc_builtin_block_fence(void) {
  __nvvm_membar_cta();
}

void __gpucc_builtin_device_fence(void) {
  __nvvm_membar_gl();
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
