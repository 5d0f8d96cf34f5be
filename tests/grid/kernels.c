// The kernels of the grid's tests.
#include <gpucc/grid_layout.h>

// Each point, also in the halos, gets its global index along an axis, and its coordinate there.
__global__ void locate(gpucc_grid_layout layout, int axis, int *indices, float *coordinates) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < layout.size[axis] + 2 * layout.halo[axis]) {
    indices[i] = gpucc_grid_global_index(&layout, axis, i - layout.halo[axis]);
    coordinates[i] = gpucc_grid_coordinatef(&layout, axis, i - layout.halo[axis]);
  }
}

__global__ void count_from(long first, int n, long *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    values[i] = first + i;
  }
}

// Holds up its stream until the host opens the gate.
__global__ void wait_at(const volatile int *gate) {
  while (!*gate) {
  }
}

__global__ void trap(void) {
  __builtin_trap();
}
