// How each benchmark kernel is launched, and on what data.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <gpucc/runtime.h>

#include <stdbool.h>

enum { MAX_ARGUMENTS = 12 };

typedef enum {
  END_OF_ARGUMENTS,
  AN_INT,
  A_FLOAT,
  FLOATS,  // random, in [0, 1)
  DOUBLES, // likewise
  INTS,    // random, in [0, value)
  OFFSETS, // ascending from 0, by random steps in [0, value)
} Content;

typedef struct {
  Content content;
  double value;
  size_t count;
  bool is_output; // it starts random too, so that a missing store shows
} Argument;

typedef struct {
  const char *kernel;
  gpucc_config config;
  Argument arguments[MAX_ARGUMENTS];
  double tolerance; // on the outputs' relative difference, where the usual one is too tight
} Case;

extern const Case CASES[];
extern const size_t CASE_COUNT;

#endif
