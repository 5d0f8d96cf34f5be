// The functions of a SIMD group, over the lanes that have come to one call.
#include "tests/metal/executor/run.h"

#include <math.h>
#include <string.h>

static const uint64_t JUNK = 0xdeadbeefdeadbeef;

static bool is_active(const SimdGroup *simd, unsigned lane) {
  return lane < EXECUTOR_SIMD_WIDTH && simd->active >> lane & 1;
}

static unsigned first_lane(const SimdGroup *simd) {
  return __builtin_ctz(simd->active);
}

static unsigned source_lane(const SimdGroup *simd, SimdOperation operation, unsigned lane) {
  unsigned operand = simd->offers[lane].operand;
  if (operation != SIMD_SHUFFLE && operand != simd->offers[first_lane(simd)].operand) {
    abandon(
        "differs from its SIMD group in a distance, mask or lane that must be the same for all");
  }
  switch (operation) {
  case SIMD_SHUFFLE_UP:
    return operand <= lane ? lane - operand : lane;
  case SIMD_SHUFFLE_DOWN:
    return lane + operand < EXECUTOR_SIMD_WIDTH ? lane + operand : lane;
  case SIMD_SHUFFLE_XOR:
    return lane ^ operand;
  case SIMD_BROADCAST_FIRST:
    return first_lane(simd);
  default:
    return operand;
  }
}

static uint64_t ballot(const SimdGroup *simd) {
  uint64_t votes = 0;
  for (unsigned lane = 0; lane < EXECUTOR_SIMD_WIDTH; lane++) {
    votes |= (uint64_t)(is_active(simd, lane) && simd->offers[lane].value) << lane;
  }
  return votes;
}

static uint64_t combine_floats(SimdOperation operation, uint32_t left, uint32_t right) {
  float x = 0;
  float y = 0;
  memcpy(&x, &left, sizeof x);
  memcpy(&y, &right, sizeof y);
  if (operation == SIMD_MIN || operation == SIMD_MAX) {
    x = operation == SIMD_MIN ? fminf(x, y) : fmaxf(x, y);
  } else {
    x += y;
  }
  memcpy(&left, &x, sizeof x);
  return left;
}

static uint64_t combine(SimdOperation operation, NumberKind kind, uint64_t left, uint64_t right) {
  if (kind == NUMBER_FLOAT) {
    return combine_floats(operation, left, right);
  }
  bool is_less = kind == NUMBER_SIGNED ? (int64_t)left < (int64_t)right : left < right;
  switch (operation) {
  case SIMD_MIN:
    return is_less ? left : right;
  case SIMD_MAX:
    return is_less ? right : left;
  case SIMD_AND:
    return left & right;
  case SIMD_OR:
    return left | right;
  case SIMD_XOR:
    return left ^ right;
  default:
    return left + right;
  }
}

// Over the active lanes below `end`. Of none, only sums are asked.
static uint64_t reduce(const SimdGroup *simd, SimdOperation operation, NumberKind kind,
                       unsigned end) {
  unsigned first = first_lane(simd);
  uint64_t result = first < end ? simd->offers[first].value : 0;
  for (unsigned lane = first + 1; lane < end; lane++) {
    if (is_active(simd, lane)) {
      result = combine(operation, kind, result, simd->offers[lane].value);
    }
  }
  return result;
}

static const SimdGroup *own_simd_group(void) {
  return &run.current->group->simd_groups[run.current->index / EXECUTOR_SIMD_WIDTH];
}

uint64_t simd_result(SimdOperation operation, NumberKind kind) {
  const Thread *thread = run.current;
  const SimdGroup *simd = own_simd_group();
  unsigned lane = thread->index % EXECUTOR_SIMD_WIDTH;
  if (operation <= SIMD_BROADCAST_FIRST) {
    unsigned source = source_lane(simd, operation, lane);
    return is_active(simd, source) ? simd->offers[source].value : JUNK;
  }
  switch (operation) {
  case SIMD_BALLOT:
    return ballot(simd);
  case SIMD_VOTE_ALL:
    return (thread->offer.value & simd->active) == simd->active;
  case SIMD_VOTE_ANY:
    return (thread->offer.value & simd->active) != 0;
  case SIMD_PREFIX_EXCLUSIVE_SUM:
    return reduce(simd, operation, kind, lane);
  case SIMD_PREFIX_INCLUSIVE_SUM:
    return reduce(simd, operation, kind, lane + 1);
  default:
    return reduce(simd, operation, kind, EXECUTOR_SIMD_WIDTH);
  }
}

// ---- Matrices ----

enum { MATRIX_SIZE = 8 };

// The lane that has each pair of neighbours in a row, as Apple's library MLX takes them to be.
static const unsigned char OWNERS[MATRIX_SIZE][MATRIX_SIZE / 2] = {
    {0, 1, 8, 9},     {2, 3, 10, 11},   {4, 5, 12, 13},   {6, 7, 14, 15},
    {16, 17, 24, 25}, {18, 19, 26, 27}, {20, 21, 28, 29}, {22, 23, 30, 31}};

float simd_matrix_product(unsigned index, float sum) {
  const SimdGroup *simd = own_simd_group();
  if (simd->active != UINT32_MAX) {
    abandon("multiplies matrices without the rest of its SIMD group");
  }
  const unsigned char *own =
      memchr(OWNERS, (int)(run.current->index % EXECUTOR_SIMD_WIDTH), sizeof OWNERS);
  size_t element = 2 * (size_t)(own - (const unsigned char *)OWNERS) + index;
  size_t row = element / MATRIX_SIZE;
  size_t column = element % MATRIX_SIZE;
  for (unsigned k = 0; k < MATRIX_SIZE; k++) {
    sum += simd->offers[OWNERS[row][k / 2]].a[k % 2] * simd->offers[OWNERS[k][column / 2]].b[index];
  }
  return sum;
}
