// What both kernels do alike.
#ifndef COMMON_H
#define COMMON_H

#include "problem.h"

#define FUNCTION static __device__ __forceinline__

FUNCTION int parts_of(int total, int part) {
  return total / part + (total % part != 0);
}

typedef struct {
  int row, column;
} Corner;

// Goes through c in bands of 8 pieces' height, so that the pieces that are computed at one time
// share their parts of a and b in the cache.
FUNCTION Corner corner_of(int piece, const Problem *problem) {
  enum { BAND = 8 };
  int in_band = BAND * parts_of(problem->n, PIECE_COLUMNS);
  int first = piece / in_band * BAND;
  int height = min(parts_of(problem->m, PIECE_ROWS) - first, (int)BAND);
  int rest = piece % in_band;
  Corner corner = {(first + rest % height) * PIECE_ROWS, rest / height * PIECE_COLUMNS};
  return corner;
}

// The usual approximation, x * (1 + tanh(y)) / 2, is also x / (1 + exp(-2 * y)).
FUNCTION float gelu(float x) {
  float y = 0.7978845608F * (x + 0.044715F * x * x * x);
  return __fdividef(x, 1 + __expf(-2 * y));
}

FUNCTION void activate(float *values, int count, Activation activation) {
  if (activation == RELU) {
#pragma unroll
    for (int i = 0; i < count; i++) {
      values[i] = fmaxf(values[i], 0);
    }
  } else if (activation == GELU) {
#pragma unroll
    for (int i = 0; i < count; i++) {
      values[i] = gelu(values[i]);
    }
  }
}

#endif
