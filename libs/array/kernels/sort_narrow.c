// The sort's kernels for GPUs, for keys and values of up to 32 bits.
// FLAGS: -fno-specialize
#include "sort_pass.h"

typedef uint32_t Word;
#define encode encode_32
#define decode decode_32

#include "sort_tiles.h"

__global__ void __launch_bounds__(THREADS) sort_count_narrow(SortPass pass) {
  ONLY_ON_GPU(count_span(&pass));
}

__global__ void __launch_bounds__(THREADS, BLOCKS_TOGETHER) sort_move_narrow(SortPass pass) {
  ONLY_ON_GPU(move_tile(&pass));
}
