// What all the benchmarks need. Any failure ends the program.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <gpucc/runtime.h>

#include <stdbool.h>

_Noreturn void give_up(const char *message);

static inline void require(bool condition, const char *message) {
  if (!condition) {
    give_up(message);
  }
}

#define MUST(call) require((call) == GPUCC_OK, gpucc_last_error())

void print_device(void);
double host_microseconds(void);

// In [0, 1), and the same sequence in every run.
double random_fraction(void);

// Sorts the values.
double median(double *values, size_t count);

#endif
