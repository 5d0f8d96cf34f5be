// The inputs of the timed scans and sorts.
#ifndef BENCH_PATTERNS_H
#define BENCH_PATTERNS_H

typedef enum {
  RANDOM_BITS,
  EQUAL_BITS,
  FEW_VALUES,
  SPARSE_BITS, // each is set in one key of eight
  INDICES,
  SMALL_REALS,
  RANDOM_FLOATS, // between -1 and 1
} Pattern;

#endif
