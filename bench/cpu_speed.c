// Compares kernels on gpucc's CPU device with the plain loops that a C programmer would write for
// the same job, from the host compiler at -O3 -march=native. Both run on one thread.
#include "bench/measure.h"
#include "kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 2048, COUNT = SIDE * SIDE, MATRIX = 384, BLOCK = 256, ROUNDS = 7 };

static float a[COUNT], b[COUNT], from_kernel[COUNT], from_loops[COUNT];

static void saxpy_loops(float *out) {
  for (int i = 0; i < COUNT; i++) {
    out[i] += 2 * a[i];
  }
}

static gpucc_status saxpy_kernel(float *out) {
  return saxpy_launch(gpucc_cover_1d(COUNT, BLOCK), COUNT, 2, a, out);
}

static void gelu_loops(float *out) {
  for (int i = 0; i < COUNT; i++) {
    float x = a[i];
    out[i] = 0.5F * x * (1 + tanhf(0.7978845608F * (x + 0.044715F * x * x * x)));
  }
}

static gpucc_status gelu_kernel(float *out) {
  return gelu_launch(gpucc_cover_1d(COUNT, BLOCK), COUNT, a, out);
}

static void jacobi_loops(float *out) {
  for (int y = 1; y < SIDE - 1; y++) {
    for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++) {
      out[i] = 0.2F * (a[i] + a[i - 1] + a[i + 1] + a[i - SIDE] + a[i + SIDE]);
    }
  }
}

static gpucc_status jacobi_kernel(float *out) {
  return jacobi_2d_launch(gpucc_cover_2d(SIDE, SIDE, 32, 8), SIDE, a, out);
}

static void reduce_loops(float *out) {
  for (int block = 0; block < COUNT / BLOCK; block++) {
    float sum = 0;
    for (int i = 0; i < BLOCK; i++) {
      sum += a[block * BLOCK + i];
    }
    out[block] = sum;
  }
}

static gpucc_status reduce_kernel(float *out) {
  gpucc_config config = gpucc_cover_1d(COUNT, BLOCK);
  config.shared_bytes = BLOCK * sizeof(float);
  return reduce_tree_launch(config, COUNT, a, out);
}

static void dot_loops(float *out) {
  double sum = 0;
  for (int i = 0; i < COUNT; i++) {
    sum += a[i] * b[i];
  }
  *out += (float)sum;
}

static gpucc_status dot_kernel(float *out) {
  return dot_shuffle_launch(gpucc_cover_1d(COUNT / 4, BLOCK), COUNT, a, b, out);
}

static void product_loops(float *out) {
  for (int row = 0; row < MATRIX; row++) {
    for (int column = 0; column < MATRIX; column++) {
      float sum = 0;
      for (int k = 0; k < MATRIX; k++) {
        sum += a[row * MATRIX + k] * b[k * MATRIX + column];
      }
      out[row * MATRIX + column] = sum;
    }
  }
}

static gpucc_status naive_product_kernel(float *out) {
  return matmul_naive_launch(gpucc_cover_2d(MATRIX, MATRIX, 16, 16), MATRIX, a, b, out);
}

static gpucc_status tiled_product_kernel(float *out) {
  return matmul_tiled_launch(gpucc_cover_2d(MATRIX, MATRIX, 16, 16), MATRIX, a, b, out);
}

static const struct {
  const char *name;
  void (*loops)(float *out);
  gpucc_status (*kernel)(float *out);
} PAIRS[] = {
    {"saxpy", saxpy_loops, saxpy_kernel},
    {"gelu", gelu_loops, gelu_kernel},
    {"jacobi_2d", jacobi_loops, jacobi_kernel},
    {"reduce_tree", reduce_loops, reduce_kernel},
    {"dot_shuffle", dot_loops, dot_kernel},
    {"matmul_naive", product_loops, naive_product_kernel},
    {"matmul_tiled", product_loops, tiled_product_kernel},
};
enum { PAIR_COUNT = sizeof PAIRS / sizeof *PAIRS };

static double speed_ratio(int pair) {
  double ratios[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    memset(from_loops, 0, sizeof from_loops);
    memset(from_kernel, 0, sizeof from_kernel);
    double start = host_microseconds();
    PAIRS[pair].loops(from_loops);
    double middle = host_microseconds();
    MUST(PAIRS[pair].kernel(from_kernel));
    MUST(gpucc_sync());
    ratios[round] = (middle - start) / (host_microseconds() - middle);
  }
  for (int i = 0; i < COUNT; i++) {
    require(fabsf(from_kernel[i] - from_loops[i]) <= 1e-4F * from_loops[i], "the outputs differ");
  }
  return median(ratios, ROUNDS);
}

int main(void) {
  setenv("GPUCC_BACKEND", "cpu", 1);
  setenv("GPUCC_CPU_THREADS", "1", 1);
  for (int i = 0; i < COUNT; i++) {
    a[i] = (float)random_fraction();
    b[i] = (float)random_fraction();
  }
  print_device();
  double mean = 1;
  double worst = INFINITY;
  for (int pair = 0; pair < PAIR_COUNT; pair++) {
    double ratio = speed_ratio(pair);
    printf("%-15s %5.2f of the plain loops' speed\n", PAIRS[pair].name, ratio);
    mean *= pow(ratio, 1.0 / PAIR_COUNT);
    worst = fmin(worst, ratio);
  }
  printf("%-15s %5.2f\n%-15s %5.2f\n", "geometric mean", mean, "worst", worst);
}
