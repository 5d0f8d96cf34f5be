// The sort's kernels for GPUs, for keys and values of which either has 64 bits.
// FLAGS: -fno-specialize
#include "sort_pass.h"

typedef uint64_t Word;
#define encode encode_64
#define decode decode_64

#include "sort_tiles.h"

__global__ void __launch_bounds__(THREADS) sort_count_wide(SortPass pass) {
  ONLY_ON_GPU(count_span(&pass));
}

__global__ void __launch_bounds__(THREADS, BLOCKS_TOGETHER) sort_move_wide(SortPass pass) {
  ONLY_ON_GPU(move_tile(&pass));
}
