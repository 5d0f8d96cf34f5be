// Clocks, data and statistics for the benchmarks.
#include "bench/measure.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void give_up(const char *message) {
  fprintf(stderr, "the benchmark cannot go on: %s\n", message);
  exit(1);
}

void print_device(void) {
  const gpucc_device_info *info = NULL;
  MUST(gpucc_get_device_info(0, &info));
  printf("On %s\n", info->name);
}

double host_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double random_fraction(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)(state >> 40) / (1 << 24);
}

static int compare(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

double median(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
