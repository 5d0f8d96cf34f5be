// Makes a table of random samples, standardises its columns, and finds each one's greatest outlier.
#include "kernels.h"

#include <gpucc/array.h>

#include <stdlib.h>

enum { SAMPLES = 10000, COLUMNS = 4, SEED = 42 };

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "%s\n", gpucc_last_error());
    exit(1);
  }
}

static gpucc_array make(gpucc_type type, int rank, const int64_t *shape) {
  gpucc_array array;
  check(gpucc_array_create(&array, 0, type, rank, shape));
  return array;
}

static void show(const char *title, const gpucc_array *array) {
  printf("%s:\n", title);
  check(gpucc_array_print(stdout, array, NULL));
}

// Column i has a standard deviation of i + 1.
static void draw_samples(const gpucc_array *table) {
  gpucc_array scales = make(GPUCC_FLOAT, GPUCC_SHAPE(COLUMNS));
  check(gpucc_array_range(&scales, GPUCC_NUMBER(1), GPUCC_NUMBER(1), NULL));
  check(gpucc_array_random(table, GPUCC_RANDOM_NORMAL, SEED, 0, NULL));
  check(gpucc_array_multiply(table, table, &scales, NULL));
  check(gpucc_array_add(table, table, GPUCC_NUMBER(10), NULL));
  check(gpucc_array_free(&scales));
}

static void standardise(const gpucc_array *table) {
  gpucc_array means = make(GPUCC_FLOAT, GPUCC_SHAPE(COLUMNS));
  gpucc_array variances = make(GPUCC_FLOAT, GPUCC_SHAPE(COLUMNS));
  check(gpucc_array_sum(&means, table, 0, NULL));
  check(gpucc_array_divide(&means, &means, GPUCC_NUMBER(SAMPLES), NULL));
  check(gpucc_array_reduce(GPUCC_OPERATION(squared_distance), &variances,
                           GPUCC_INPUTS(table, &means), 0, NULL));
  check(gpucc_array_divide(&variances, &variances, GPUCC_NUMBER(SAMPLES), NULL));
  check(gpucc_array_map(GPUCC_OPERATION(standard_score), table,
                        GPUCC_INPUTS(table, &means, &variances), NULL));
  show("Means", &means);
  show("Variances", &variances);
  check(gpucc_array_free(&means));
  check(gpucc_array_free(&variances));
}

static double mean_square(const gpucc_array *table) {
  gpucc_array sum = make(GPUCC_FLOAT, 0, NULL);
  double value = 0;
  check(gpucc_array_reduce(GPUCC_OPERATION(squared_distance), &sum,
                           GPUCC_INPUTS(table, GPUCC_NUMBER(0)), GPUCC_ALL_AXES, NULL));
  check(gpucc_array_get(&value, GPUCC_DOUBLE, &sum, NULL, NULL));
  check(gpucc_array_free(&sum));
  return value / (double)gpucc_array_count(table);
}

int main(void) {
  gpucc_array table = make(GPUCC_FLOAT, GPUCC_SHAPE(SAMPLES, COLUMNS));
  gpucc_array rows = make(GPUCC_INT64, GPUCC_SHAPE(COLUMNS));
  draw_samples(&table);
  standardise(&table);
  show("Scores", &table);
  check(gpucc_array_abs(&table, &table, NULL));
  check(gpucc_array_argmax(&rows, &table, 0, NULL));
  show("Rows of the outliers", &rows);

  double square = mean_square(&table);
  int is_correct = square > 0.9999 && square < 1.0001;
  printf("The mean square is %.4f: %s\n", square, is_correct ? "correct" : "wrong");
  check(gpucc_array_free(&table));
  check(gpucc_array_free(&rows));
  return !is_correct;
}
