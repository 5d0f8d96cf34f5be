// What the host and the kernels agree on.
#ifndef PROBLEM_H
#define PROBLEM_H

#include <gpucc/types.h>

typedef enum { IDENTITY, RELU, GELU } Activation;

// c = activation(a * b + bias), where a is m by k, b is k by n, and the bias has one number for
// each column. The matrices are in C's order, without gaps.
typedef struct {
  int m, n, k;
  Activation activation;
  const half *a, *b;
  const float *bias;
  half *c;
} Problem;

// A block of either kernel computes this much of c at a time.
enum { PIECE_ROWS = 128, PIECE_COLUMNS = 256 };

// ---- The portable kernel ----

// A stage is this many steps of k. Apple's GPUs have room for only two of the small ones.
enum { PORTABLE_THREADS = 256, NVIDIA_DEPTH = 32, PLAIN_DEPTH = 16 };
enum { MIN_STAGES = 2, MAX_STAGES = 3 };

// With so many more elements after each row of a stage, a tile's rows are in different banks.
enum { PADDING = 8 };

#define STAGE_BYTES(depth)                                                                         \
  (sizeof(half) * (PIECE_ROWS * ((depth) + PADDING) + (depth) * (PIECE_COLUMNS + PADDING)))

// ---- The kernel for Hopper ----

// It copies square boxes.
enum { HOPPER_THREADS = 288, HOPPER_SHARED_BYTES = 226 * 1024, BOX_SIZE = 64 };

// CUDA's CUtensorMap, which describes a matrix and its boxes to the copy engine.
typedef struct {
  __attribute__((aligned(64))) unsigned long long opaque[16];
} TensorMap;

#endif
