// The source of the files beside this one. They stand for what the first release has made, and are
// never made again. The commands were, on x86-64:
//
//   gpucc kernels.c --variants=apart --emit=fatbin --cuda-toolkit=none
//         --target=ptx,amdgcn:gfx942,spirv,air,cpu,cpu:aarch64-linux-gnu
//   gpucc kernels.c --variants=apart --target=spirv,cpu --header kernels.header
#include <stdio.h>

__device__ int launches = 40;

// Reverses each block's 32 numbers, and scales them.
__global__ void mirror(int *out, const int *in, int factor) {
  __shared__ int tile[32];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = factor * tile[31 - threadIdx.x];
}

__global__ void count(void) {
  printf("launch %d\n", ++launches);
}
