// A thread's place in its block and its grid.
#include "test.h"

TEST(sizes, .blocks = 2, .blocks_y = 3, .blocks_z = 4, .threads = 5, .threads_y = 6,
     .threads_z = 7) {
  SAME(gridDim.x, 2);
  SAME(gridDim.y, 3);
  SAME(gridDim.z, 4);
  SAME(blockDim.x, 5);
  SAME(blockDim.y, 6);
  SAME(blockDim.z, 7);
#ifdef __GPUCC__
  SAME(gpucc_device_index(), 0); // The runner takes the first device.
#endif
}

TEST(each_place_once, .blocks = 4, .blocks_y = 3, .blocks_z = 2, .threads = 7, .threads_y = 5,
     .threads_z = 3, .launches = 2) {
  int (*visits)[3][4][3][5][7] = (int (*)[3][4][3][5][7])test.memory;
  if (test.launch == 0) {
    visits[blockIdx.z][blockIdx.y][blockIdx.x][threadIdx.z][threadIdx.y][threadIdx.x]++;
  } else if (test.thread == 0) {
    for (int i = 0; i < 24 * 105 + 100; i++) {
      SAME(((int *)test.memory)[i], i < 24 * 105);
    }
  }
}

TEST(largest_block, .threads = 1024) {
  __shared__ unsigned seen[1024];
  seen[threadIdx.x] = threadIdx.x;
  __syncthreads();
  SAME(seen[1023 - threadIdx.x], 1023 - threadIdx.x);
  SAME(blockDim.x * blockDim.y * blockDim.z, 1024);
}

TEST(more_than_65535_blocks, .blocks = 66000, .launches = 2) {
  unsigned char *marks = (unsigned char *)test.memory;
  if (test.launch == 0) {
    marks[blockIdx.x] = 1;
  } else {
    SAME(marks[65999 - blockIdx.x], 1);
  }
}

TEST(indices_are_unsigned) {
  HAS_TYPE(threadIdx.x, unsigned);
  HAS_TYPE(gridDim.z, unsigned);
  SAME(threadIdx.x - 1, UINT_MAX);
  SAME((long)(blockIdx.y - blockDim.y), UINT_MAX);
  HAS_TYPE(+warpSize, int);
  SAME(warpSize, 32);
}

static __device__ __noinline__ unsigned weigh(uint3 index, dim3 size) {
  return index.x + size.x * (index.y + size.y * index.z);
}

TEST(whole_vectors, .threads = 3, .threads_y = 4, .threads_z = 2) {
  SAME(weigh(threadIdx, blockDim), test.thread);
  SAME(weigh(blockIdx, gridDim), 0);
}

TEST(warps_follow_the_linear_index, .threads = 5, .threads_y = 4, .threads_z = 4) {
  unsigned first = test.thread / 32 * 32;
  SAME(__shfl_sync(ALL_LANES, threadIdx.x, 0), first % 5);
  SAME(__shfl_sync(ALL_LANES, threadIdx.y, 0), first / 5 % 4);
  SAME(__shfl_sync(ALL_LANES, threadIdx.z, 0), first / 20);
}
