// Kernels ask which device they run on, on every device that is listed. An argument is the least
// number of devices that there must be.
enum { THREADS = 64, COUNT = 8 * THREADS };

#ifdef __GPUCC__

__global__ void ask(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1000 * gpucc_device_index() + i;
}

static __noinline__ int scaled_index(void) {
  return 1000 * gpucc_device_index();
}

__global__ void ask_in_helper(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = scaled_index() + i;
}

__global__ void ask_around_barrier(int *out) {
  __shared__ int mirrored[THREADS];
  int index = gpucc_device_index();
  mirrored[THREADS - 1 - threadIdx.x] = 400 * index + THREADS - 1 - (int)threadIdx.x;
  __syncthreads();
  out[blockIdx.x * THREADS + threadIdx.x] =
      600 * index + (int)blockIdx.x * THREADS + mirrored[threadIdx.x];
}

#else
#include "harness.h"

#include "device_index.h"

static void check(gpucc_status (*launch)(gpucc_config, int *), int device) {
  int got[COUNT];
  int *out = OUTPUT(got);
  OK(launch(blocks_of(COUNT / THREADS, THREADS), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(got, i, 1000 * device + i);
  }
  OK(gpucc_free(out));
}

int main(int count, char **arguments) {
  int devices = gpucc_device_count();
  EXPECT(devices >= (count > 1 ? strtol(arguments[1], NULL, 10) : 1), "%d devices", devices);
  // The second round shows that loading on one device has not changed another's answer.
  for (int turn = 0; turn < 2 * devices; turn++) {
    int device = turn % devices;
    OK(gpucc_set_device(device));
    check(ask_launch, device);
    check(ask_in_helper_launch, device);
    check(ask_around_barrier_launch, device);
  }
}

#endif
