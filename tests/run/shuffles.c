// Warp shuffles. The expected lanes are those that the CUDA programming guide describes.
enum { KINDS = 4 };

#ifdef __GPUCC__

static unsigned own_number(void) {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

__global__ void sources(int operand, int width, int *out) {
  int t = (int)own_number();
  out[t * KINDS + 0] = __shfl_sync(~0U, t, operand, width);
  out[t * KINDS + 1] = __shfl_up_sync(~0U, t, operand, width);
  out[t * KINDS + 2] = __shfl_down_sync(~0U, t, operand, width);
  out[t * KINDS + 3] = __shfl_xor_sync(~0U, t, operand, width);
}

__global__ void types(double *reals, float *singles, long long *integers) {
  int t = threadIdx.x;
  reals[t] = __shfl_xor_sync(~0U, reals[t], 1);
  singles[t] = __shfl_xor_sync(~0U, 0.5F * (float)t, 2);
  integers[t] = __shfl_xor_sync(~0U, -(1LL << 40) * t - t, 1) + __shfl_sync(~0U, (short)-t, 3);
}

// The last warp may have 16 lanes.
__global__ void warp_sums(int *out) {
  int t = threadIdx.x;
  int lanes = min((int)blockDim.x - t / warpSize * warpSize, warpSize);
  unsigned mask = ~0U >> (warpSize - lanes);
  int sum = t;
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(mask, sum, distance);
  }
  out[t] = sum;
}

// The halves of a warp shuffle different numbers of times, and then meet.
__global__ void halves(int *out) {
  __shared__ int tile[32];
  int t = threadIdx.x;
  int value = t;
  if (t < 16) {
    for (int i = 0; i < 3; i++) {
      value = __shfl_sync(0xffff, value, (t + 1) % 16);
    }
  } else {
    value = __shfl_sync(0xffff0000, value, 31);
  }
  tile[t] = __shfl_xor_sync(~0U, value, 16);
  __syncwarp();
  out[t] = tile[t ^ 16];
}

// Lanes that have returned are not waited for.
__global__ void after_return(int *out) {
  if (threadIdx.x >= 8) {
    return;
  }
  out[threadIdx.x] = __shfl_sync(~0U, (int)threadIdx.x, 7 - threadIdx.x);
}

#else
#include "shuffles.h"
#include "harness.h"

static int source_of(int kind, int t, int operand, int width) {
  int first = t / width * width;
  switch (kind) {
  case 0:
    return first + operand % width;
  case 1:
    return t - operand >= first ? t - operand : t;
  case 2:
    return t + operand < first + width ? t + operand : t;
  default:
    return (t ^ operand) < first + width ? t ^ operand : t;
  }
}

static void test_sources(void) {
  int got[96 * KINDS];
  int *out = OUTPUT(got);
  const gpucc_config config = {.grid = {1, 1, 1}, .block = {12, 8, 1}};
  for (int width = 1; width <= 32; width *= 2) {
    for (int operand = 0; operand < 32; operand++) {
      OK(sources_launch(config, operand, width, out));
      DOWNLOAD(got, out);
      for (int i = 0; i < 96 * KINDS; i++) {
        SAME_AT(got, i, source_of(i % KINDS, i / KINDS, operand, width));
      }
    }
  }
}

static void test_types(void) {
  double reals[32];
  long long integers[32];
  float singles[32];
  for (int t = 0; t < 32; t++) {
    reals[t] = 1e100 * t;
  }
  double *real_buffer = UPLOAD(reals);
  float *single_buffer = OUTPUT(singles);
  long long *integer_buffer = OUTPUT(integers);
  OK(types_launch(blocks_of(1, 32), real_buffer, single_buffer, integer_buffer));
  DOWNLOAD(singles, single_buffer);
  DOWNLOAD(reals, real_buffer);
  DOWNLOAD(integers, integer_buffer);
  for (int t = 0; t < 32; t++) {
    SAME_AT(reals, t, 1e100 * (t ^ 1));
    SAME_AT(singles, t, 0.5 * (t ^ 2));
    SAME_AT(integers, t, -(1LL << 40) * (t ^ 1) - (t ^ 1) - 3);
  }
}

static void test_partial_warps(void) {
  int got[96];
  int *out = OUTPUT(got);
  for (int threads = 48; threads <= 96; threads += 16) {
    OK(warp_sums_launch(blocks_of(1, (unsigned)threads), out));
    DOWNLOAD(got, out);
    for (int t = 0; t < threads; t++) {
      int first = t / 32 * 32;
      int last = (first + 32 < threads ? first + 32 : threads) - 1;
      SAME_AT(got, t, (first + last) * (last - first + 1) / 2);
    }
  }

  OK(halves_launch(blocks_of(1, 32), out));
  DOWNLOAD(got, out);
  for (int t = 0; t < 32; t++) {
    SAME_AT(got, t, t < 16 ? (t + 3) % 16 : 31);
  }

  OK(after_return_launch(blocks_of(1, 32), out));
  DOWNLOAD(got, out);
  for (int t = 0; t < 8; t++) {
    SAME_AT(got, t, 7 - t);
  }
}

int main(void) {
  test_sources();
  test_types();
  test_partial_warps();
}
#endif
