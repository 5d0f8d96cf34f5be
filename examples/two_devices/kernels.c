// Squares each value, and notes which device has done so.
__global__ void square(int n, unsigned *values, int *device) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    values[i] *= values[i];
  }
  if (i == 0) {
    *device = gpucc_device_index();
  }
}
