// The fuzzers' seeds come from this. It has every kind of record, parameter and flag.
#include <stdio.h>

typedef struct {
  float *items;
  int count;
} View;

__device__ int counter = 1;
__device__ int *pointer = &counter;

__global__ void scale(View out, const float *in, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out.items[i] = factor * in[i];
  }
}

__global__ void __launch_bounds__(256) tell(void) {
  __shared__ int shared;
  shared = *pointer;
  __syncthreads();
  printf("%d\n", shared);
}
