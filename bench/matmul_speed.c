// Compares gpucc's own matrix products with cuBLAS's, in turns, on random matrices.
#include "bench/measure.h"

#include <gpucc/array.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 9, REPEATS = 4 };

typedef enum { OURS, THEIRS, SIDES } Side;

typedef struct {
  gpucc_type type;
  int64_t m, n, k;
  const char *layouts; // of a and b: by rows or by columns
} Case;

static const Case CASES[] = {
    {GPUCC_FLOAT, 4096, 4096, 4096, "rr"},  {GPUCC_FLOAT, 4096, 4096, 4096, "rc"},
    {GPUCC_FLOAT, 4096, 4096, 4096, "cr"},  {GPUCC_FLOAT, 1001, 1001, 1001, "rr"},
    {GPUCC_FLOAT, 128, 128, 1 << 18, "rr"}, {GPUCC_FLOAT, 8192, 1, 8192, "rr"},
    {GPUCC_FLOAT, 1, 8192, 8192, "rr"},     {GPUCC_FLOAT, 8192, 16, 8192, "rr"},
    {GPUCC_DOUBLE, 4096, 4096, 4096, "rr"}, {GPUCC_HALF, 4096, 4096, 4096, "rr"},
    {GPUCC_HALF, 4096, 4096, 4096, "rc"},   {GPUCC_HALF, 4096, 4096, 4096, "cr"},
    {GPUCC_HALF, 1001, 1001, 1001, "rr"},   {GPUCC_BFLOAT16, 4096, 4096, 4096, "rr"},
    {GPUCC_HALF, 8192, 1, 8192, "rr"},
};

static gpucc_event start, end;

static gpucc_array random_matrix(gpucc_type type, int64_t rows, int64_t columns, char layout) {
  static uint64_t seed;
  gpucc_array matrix;
  MUST(gpucc_array_create(&matrix, 0, type, GPUCC_SHAPE(rows, columns)));
  MUST(gpucc_array_random(&matrix, GPUCC_RANDOM_NORMAL, ++seed, 0, NULL));
  if (layout == 'c') {
    matrix.strides[0] = 1;
    matrix.strides[1] = rows;
  }
  return matrix;
}

static double time_products(Side side, const gpucc_array *c, const gpucc_array *a,
                            const gpucc_array *b) {
  gpucc_array_allow_blas(side == THEIRS);
  // The first keeps the GPU busy while the others are queued.
  for (int i = 0; i <= REPEATS; i++) {
    MUST(gpucc_array_matmul(c, a, b, 1, 0, NULL));
    MUST(i == 0 ? gpucc_event_record(start, NULL) : GPUCC_OK);
  }
  require(strcmp(gpucc_array_last_matmul(), side == THEIRS ? "cuBLAS" : "gpucc") == 0,
          "cuBLAS has not been found");
  double seconds = 0;
  MUST(gpucc_event_record(end, NULL));
  MUST(gpucc_event_elapsed(start, end, &seconds));
  return seconds / REPEATS;
}

static double *as_doubles(const gpucc_array *matrix) {
  size_t bytes = (size_t)gpucc_array_count(matrix) * sizeof(double);
  double *values = malloc(bytes);
  require(values, "out of memory");
  gpucc_array wide;
  MUST(gpucc_array_create(&wide, 0, GPUCC_DOUBLE, matrix->rank, matrix->shape));
  MUST(gpucc_array_convert(&wide, matrix, NULL));
  MUST(gpucc_copy(values, wide.data, bytes));
  MUST(gpucc_array_free(&wide));
  return values;
}

// The norm of the difference, as a fraction of that of cuBLAS's result.
static double difference_of(const gpucc_array results[SIDES]) {
  double *ours = as_doubles(&results[OURS]);
  double *theirs = as_doubles(&results[THEIRS]);
  double difference = 0;
  double norm = 0;
  for (int64_t i = 0, count = gpucc_array_count(results); i < count; i++) {
    difference += (ours[i] - theirs[i]) * (ours[i] - theirs[i]);
    norm += theirs[i] * theirs[i];
  }
  free(ours);
  free(theirs);
  return sqrt(difference / norm);
}

static double tolerance_of(gpucc_type type) {
  if (type == GPUCC_DOUBLE) {
    return 1e-13;
  }
  return type == GPUCC_FLOAT ? 2e-5 : 2e-3;
}

static double compare(const Case *test) {
  gpucc_array a = random_matrix(test->type, test->m, test->k, test->layouts[0]);
  gpucc_array b = random_matrix(test->type, test->k, test->n, test->layouts[1]);
  gpucc_array results[SIDES] = {random_matrix(test->type, test->m, test->n, 'r'),
                                random_matrix(test->type, test->m, test->n, 'r')};
  double times[SIDES][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (Side side = 0; side < SIDES; side++) {
      times[side][round] = time_products(side, &results[side], &a, &b);
    }
  }
  double difference = difference_of(results);
  double work = 2e-12 * (double)test->m * (double)test->n * (double)test->k;
  double ours = work / median(times[OURS], ROUNDS);
  double theirs = work / median(times[THEIRS], ROUNDS);
  printf("%-8s %4ld x %4ld x %6ld %s: gpucc %6.2f TFLOP/s, cuBLAS %6.2f, ratio %.2f; they differ "
         "by %.0e\n",
         gpucc_type_name(test->type), (long)test->m, (long)test->n, (long)test->k, test->layouts,
         ours, theirs, ours / theirs, difference);
  require(difference < tolerance_of(test->type), "the results differ");
  const gpucc_array *arrays[] = {&a, &b, &results[OURS], &results[THEIRS]};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
    MUST(gpucc_array_free(arrays[i]));
  }
  return ours / theirs;
}

int main(void) {
  setenv("GPUCC_BACKEND", "cuda", 1);
  print_device();
  MUST(gpucc_event_create(&start, 0, 0));
  MUST(gpucc_event_create(&end, 0, 0));
  size_t count = sizeof CASES / sizeof *CASES;
  double product = 1;
  double worst = INFINITY;
  for (size_t i = 0; i < count; i++) {
    double ratio = compare(&CASES[i]);
    product *= ratio;
    worst = fmin(worst, ratio);
  }
  printf("matrix products: geometric mean %.2f, worst %.2f\n", pow(product, 1 / (double)count),
         worst);
}
