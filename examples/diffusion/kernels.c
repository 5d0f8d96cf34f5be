#include "problem.h"

#include <gpucc/grid_layout.h>

// Local indices start at the first point that the rank owns.
__global__ void set_waves(gpucc_grid_layout layout, int dimensions, float *u) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z;
  if (x >= layout.size[0] || y >= layout.size[1]) {
    return;
  }
  float place[] = {gpucc_grid_coordinatef(&layout, 0, x), gpucc_grid_coordinatef(&layout, 1, y),
                   gpucc_grid_coordinatef(&layout, 2, z)};
  float sum = 0;
  for (int wave = 0; wave < WAVE_COUNT; wave++) {
    float value = WAVES[wave].amplitude;
    for (int axis = 0; axis < dimensions; axis++) {
      value *= sinpif(2 * WAVES[wave].periods[axis] * place[axis]);
    }
    sum += value;
  }
  u[gpucc_grid_offset(&layout, x, y, z)] = sum;
}

// The halos surround the points, so a stencil needs no case for an edge. Rows are aligned, which
// lets gpucc give each thread four neighbouring points and wide accesses.
__global__ void step_2d(int width, int height, long row, const float *u, float *next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    long i = y * row + x;
    float around = u[i - 1] + u[i + 1] + u[i - row] + u[i + row];
    next[i] = u[i] + RATE * (around - 4 * u[i]);
  }
}

// The pointers are to the first point of a box. The launch has a block along z for each plane.
__global__ void step_3d(int width, int height, long row, long plane, const float *u, float *next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < width && y < height) {
    long i = z * plane + y * row + x;
    float around = u[i - 1] + u[i + 1] + u[i - row] + u[i + row] + u[i - plane] + u[i + plane];
    next[i] = u[i] + RATE * (around - 6 * u[i]);
  }
}
