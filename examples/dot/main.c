// Runs the kernel of kernels.c on the best device present, and checks its answer.
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum { N = 1000000 };

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "%s\n", gpucc_last_error());
    exit(1);
  }
}

static float *to_device(const float *values, size_t count) {
  void *buffer = NULL;
  check(gpucc_alloc(&buffer, count * sizeof *values));
  check(gpucc_copy(buffer, values, count * sizeof *values));
  return buffer;
}

int main(void) {
  // Sums of small whole numbers are exact in any order.
  static float a[N];
  static float b[N];
  float expected = 0;
  for (int i = 0; i < N; i++) {
    a[i] = (float)(i % 3);
    b[i] = (float)(i % 5);
    expected += a[i] * b[i];
  }

  float result = 0;
  float *device_a = to_device(a, N);
  float *device_b = to_device(b, N);
  float *device_result = to_device(&result, 1);
  gpucc_config config = {.grid = {.x = 128}, .block = {.x = 256}};
  check(dot_launch(config, N, device_a, device_b, device_result));
  check(gpucc_copy(&result, device_result, sizeof result));
  check(gpucc_free(device_a));
  check(gpucc_free(device_b));
  check(gpucc_free(device_result));

  const gpucc_device_info *device = NULL;
  check(gpucc_get_device_info(gpucc_get_device(), &device));
  printf("On %s (%s), the dot product is %.0f: %s\n", device->name, device->backend, result,
         result == expected ? "correct" : "WRONG");
  return result != expected;
}
