// A program's own atomic for one type, beside the language's for the others.
enum { THREADS = 100 };

#ifdef __GPUCC__

__device__ float atomicMax(float *address, float value);

// It is written on the language's function of the same name.
__device__ float atomicMax(float *address, float value) {
  return __int_as_float(atomicMax((int *)address, __float_as_int(value)));
}

// The language has this one too.
__device__ double atomicAdd(double *address, double value) {
  return *address = value;
}

__global__ void mixed(float *real, unsigned *whole, double *own) {
  atomicMax(real, (float)threadIdx.x / 2);
  if (threadIdx.x == 0) {
    atomicAdd(own, 7);
  }
  atomicMax(whole, threadIdx.x);
  atomicAdd(real + 1, 1);
}

#else
#include "own_atomics.h"
#include "harness.h"

int main(void) {
  float real[2];
  unsigned whole[1];
  double own[] = {5};
  void *buffers[] = {ZEROS(real), ZEROS(whole), UPLOAD(own)};
  OK(mixed_launch(blocks_of(1, THREADS), buffers[0], buffers[1], buffers[2]));
  DOWNLOAD(real, buffers[0]);
  DOWNLOAD(whole, buffers[1]);
  DOWNLOAD(own, buffers[2]);
  SAME(real[0], (THREADS - 1) / 2.0F);
  SAME(real[1], THREADS);
  SAME(whole[0], THREADS - 1);
  SAME(own[0], 7);
}
#endif
