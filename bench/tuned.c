// Kernels whose author has already optimised them for a GPU, with at least one of: a grid-stride
// loop with restrict, vector types, warp shuffles, a padded tile, a tile in registers, or atomics
// made private to a block.
#include <math.h>

#define TILE 16
#define WIDE_TILE 32
#define BLOCK 256

__global__ void add_strided(int n, const float *__restrict__ a, const float *__restrict__ b,
                            float *__restrict__ c) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    c[i] = a[i] + b[i];
  }
}

__global__ void leaky_relu_float4(int quads, float slope, const float4 *__restrict__ in,
                                  float4 *__restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < quads) {
    float4 v = in[i];
    v.x = fmaxf(v.x, slope * v.x);
    v.y = fmaxf(v.y, slope * v.y);
    v.z = fmaxf(v.z, slope * v.z);
    v.w = fmaxf(v.w, slope * v.w);
    out[i] = v;
  }
}

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, offset);
  }
  return value;
}

__global__ void dot_shuffle(int n, const float *a, const float *b, float *result) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    sum += a[i] * b[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(result, sum);
  }
}

__global__ void reduce_shuffle(int n, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float warp_sums[32];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    sum += in[i];
  }
  sum = warp_sum(sum);
  if (lane == 0) {
    warp_sums[warp] = sum;
  }
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? warp_sums[lane] : 0);
    if (lane == 0) {
      out[blockIdx.x] = sum;
    }
  }
}

__global__ void transpose_tiled(int n, const float *in, float *out) {
  __shared__ float tile[WIDE_TILE][WIDE_TILE + 1];
  int x = blockIdx.x * WIDE_TILE + threadIdx.x;
  int y = blockIdx.y * WIDE_TILE + threadIdx.y;
  for (int j = 0; j < WIDE_TILE; j += 8) {
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  }
  __syncthreads();
  x = blockIdx.y * WIDE_TILE + threadIdx.x;
  y = blockIdx.x * WIDE_TILE + threadIdx.y;
  for (int j = 0; j < WIDE_TILE; j += 8) {
    out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

// Each thread computes 4x4 elements of a 64x64 tile.
__global__ void matmul_registers(int n, const float *__restrict__ a, const float *__restrict__ b,
                                 float *__restrict__ c) {
  __shared__ float left[TILE][64];
  __shared__ float right[TILE][64];
  int t = threadIdx.y * TILE + threadIdx.x;
  int top = blockIdx.y * 64;
  int start = blockIdx.x * 64;
  float sums[4][4] = {{0}};
  for (int first = 0; first < n; first += TILE) {
    for (int i = t; i < TILE * 64; i += BLOCK) {
      left[i % TILE][i / TILE] = a[(top + i / TILE) * n + first + i % TILE];
      right[i / 64][i % 64] = b[(first + i / 64) * n + start + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < TILE; k++) {
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
          sums[i][j] += left[k][threadIdx.y * 4 + i] * right[k][threadIdx.x * 4 + j];
        }
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) {
    for (int j = 0; j < 4; j++) {
      c[(top + threadIdx.y * 4 + i) * n + start + threadIdx.x * 4 + j] = sums[i][j];
    }
  }
}

__global__ void softmax_warp(int width, const float *in, float *out) {
  int lane = threadIdx.x % 32;
  int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * width;
  float largest = -INFINITY;
  for (int j = lane; j < width; j += 32) {
    largest = fmaxf(largest, in[first + j]);
  }
  for (int offset = 16; offset > 0; offset /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));
  }
  float sum = 0;
  for (int j = lane; j < width; j += 32) {
    sum += expf(in[first + j] - largest);
  }
  sum = warp_sum(sum);
  for (int j = lane; j < width; j += 32) {
    out[first + j] = expf(in[first + j] - largest) / sum;
  }
}

__global__ void layer_norm(int width, const float *__restrict__ in, const float *__restrict__ gain,
                           float *__restrict__ out) {
  int lane = threadIdx.x % warpSize;
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const float *x = in + row * width;
  float sum = 0;
  for (int j = lane; j < width; j += warpSize) {
    sum += x[j];
  }
  float mean = warp_sum(sum) / width;
  sum = 0;
  for (int j = lane; j < width; j += warpSize) {
    sum += (x[j] - mean) * (x[j] - mean);
  }
  float scale = rsqrtf(warp_sum(sum) / width + 1e-5F);
  for (int j = lane; j < width; j += warpSize) {
    out[row * width + j] = (x[j] - mean) * scale * gain[j];
  }
}

__global__ void histogram(int n, const int *in, int *bins) {
  __shared__ int own[BLOCK];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    atomicAdd(&own[in[i]], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
