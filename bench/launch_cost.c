// Usage: launch_cost NVCC_CUBIN
// Compares the host's time for a generated launcher with that for a plain cuLaunchKernel.
#include "bench/peer.h"
#include "one_kernel.h"

#include <stdio.h>

// A batch fits in the driver's queue, so the host never waits for the GPU inside one.
enum { BATCH = 200, ROUNDS = 1001, COUNT = 32 };

static const gpucc_config CONFIG = {.grid = {1, 1, 1}, .block = {COUNT, 1, 1}};

// Without a function, it uses gpucc's launcher.
static double time_batch(CudaFunction function, float *x) {
  int n = COUNT;
  float factor = 1;
  void *arguments[] = {&n, &factor, (void *)&x};
  MUST(gpucc_sync());
  double start = host_microseconds();
  for (int i = 0; i < BATCH; i++) {
    if (function) {
      peer_launch(function, &CONFIG, arguments);
    } else if (scale_launch(CONFIG, n, factor, x) != GPUCC_OK) {
      require(false, gpucc_last_error());
    }
  }
  return (host_microseconds() - start) / BATCH;
}

int main(int count, char **arguments) {
  require(count == 2, "give nvcc's cubin of one_kernel.c");
  peer_open();
  CudaFunction function = peer_function(arguments[1], "scale");
  void *x = NULL;
  MUST(gpucc_alloc(&x, COUNT * sizeof(float)));
  static double plain[ROUNDS];
  static double ours[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    plain[round] = time_batch(function, x);
    ours[round] = time_batch(NULL, x);
  }
  double plain_time = median(plain, ROUNDS);
  double our_time = median(ours, ROUNDS);
  printf("launch: cuLaunchKernel %.3f us, gpucc %.3f us, ratio %.3f\n", plain_time, our_time,
         our_time / plain_time);
}
