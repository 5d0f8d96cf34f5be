// Usage: launch_cost NVCC_CUBIN
// Compares the host's time for a generated launcher, which chooses a variant, with that for a plain
// cuLaunchKernel, while the runtime has many allocations to tell apart.
#include "bench/peer.h"
#include "one_kernel.h"

#include <stdio.h>

// A batch fits in the driver's queue, so the host never waits for the GPU inside one.
enum { BATCH = 200, ROUNDS = 1001 };
enum { ALLOCATIONS = 10000, POINTERS = 3, BLOCK = 256, SMALL = BLOCK, LARGE = 1 << 21 };
// It shares no factor with ALLOCATIONS, so it visits them all, and never two neighbours in a row.
enum { STRIDE = 3571 };

typedef struct {
  const char *name;
  int count;
  void **buffers;
  size_t buffer_count;
} Case;

typedef struct {
  float *pointers[BATCH][POINTERS];
} Batch;

static void take_next_buffers(Batch *batch, const Case *measured) {
  static size_t position;
  for (int i = 0; i < BATCH; i++) {
    for (int pointer = 0; pointer < POINTERS; pointer++) {
      position = (position + STRIDE) % measured->buffer_count;
      batch->pointers[i][pointer] = measured->buffers[position];
    }
  }
}

// Without a function, it uses gpucc's launcher.
static double time_batch(CudaFunction function, int n, Batch *batch) {
  gpucc_config config = gpucc_cover_1d((size_t)n, BLOCK);
  float factor = 1;
  MUST(gpucc_sync());
  double start = host_microseconds();
  for (int i = 0; i < BATCH; i++) {
    float **pointers = batch->pointers[i];
    if (function) {
      void *arguments[] = {&n, &factor, (void *)&pointers[0], (void *)&pointers[1],
                           (void *)&pointers[2]};
      peer_launch(function, &config, arguments);
    } else if (saxpy_launch(config, n, factor, pointers[0], pointers[1], pointers[2]) != GPUCC_OK) {
      require(false, gpucc_last_error());
    }
  }
  return (host_microseconds() - start) / BATCH;
}

static void compare(CudaFunction function, Case measured) {
  static double plain[ROUNDS];
  static double ours[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    Batch batch;
    take_next_buffers(&batch, &measured);
    plain[round] = time_batch(function, measured.count, &batch);
    ours[round] = time_batch(NULL, measured.count, &batch);
  }
  double plain_time = median(plain, ROUNDS);
  double our_time = median(ours, ROUNDS);
  printf("launch, %s: cuLaunchKernel %.3f us, gpucc %.3f us (%s), ratio %.3f\n", measured.name,
         plain_time, our_time, gpucc_last_variant(), our_time / plain_time);
}

static void allocate(void **buffers, size_t buffer_count, size_t floats) {
  for (size_t i = 0; i < buffer_count; i++) {
    MUST(gpucc_alloc(&buffers[i], floats * sizeof(float)));
  }
}

int main(int count, char **arguments) {
  require(count == 2, "give nvcc's cubin of one_kernel.c");
  peer_open();
  CudaFunction function = peer_function(arguments[1], "saxpy");
  static void *small[ALLOCATIONS];
  void *large[POINTERS];
  allocate(small, ALLOCATIONS, SMALL);
  allocate(large, POINTERS, LARGE);
  compare(function, (Case){"the same buffers", SMALL, &small[ALLOCATIONS / 2], POINTERS});
  compare(function, (Case){"rotating buffers", SMALL, small, ALLOCATIONS});
  compare(function, (Case){"a large grid", LARGE, large, POINTERS});
  // A small launch may take the general variant, and then no pointer is looked up.
  MUST(gpucc_set_variant(gpucc_last_variant()));
  compare(function, (Case){"rotating buffers, variant forced", SMALL, small, ALLOCATIONS});
}
