// The values of a case's arguments. Nothing here needs a device.
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "bench/cases.h"

typedef union {
  int integer;
  float real;
  double wide_real;
  void *pointer;
} Value;

bool is_buffer(const Argument *argument);
bool is_real(const Argument *argument); // a buffer of floats or doubles
size_t element_bytes(const Argument *argument);
size_t buffer_bytes(const Argument *argument);
size_t argument_count(const Case *row);

// Fills a buffer in host memory. The same seed gives the same values, whatever their number.
void generate(const Argument *argument, unsigned seed, void *data);

// Describes the argument for gpucc_launch. A number is put in `value`; for a buffer, the caller
// puts its address there.
gpucc_argument describe_argument(const Argument *argument, Value *value);

// The most by which two compilers' outputs may differ: the norm of the difference, over the norm.
double tolerance_of(const Case *row, const Argument *argument);

// Whether two outputs in host memory are within that tolerance.
bool is_close(const Case *row, const Argument *argument, const void *got, const void *expected);

// What an element-wise kernel reads and writes.
size_t bytes_moved(const Case *row);

#endif
