// The inputs of a map or a reduction: arrays on the result's device, and numbers from the host.
#ifndef LIBS_ARRAY_INPUTS_H
#define LIBS_ARRAY_INPUTS_H

#include "libs/array/plan.h"

typedef struct {
  const char *name;
  gpucc_array array; // a number has only its type here, and rank 0
  bool is_number;
  uint64_t bits;
} Input;

typedef struct {
  int count;
  Input each[GPUCC_ARRAY_MAX_INPUTS];
} Inputs;

typedef struct {
  gpucc_array_launcher launch;
  unsigned option;
  unsigned state_bytes; // of a reduction
} Kernel;

// Checks an argument and appends it. A number takes `type`; an array's is the caller's to check.
gpucc_status add_input(Inputs *inputs, const gpucc_array *array, const char *name, gpucc_type type,
                       const gpucc_array *result, const char *result_name);

// Stretches each to a shape, which a message calls `whose`.
gpucc_status broadcast_inputs(Inputs *inputs, int rank, const int64_t *shape, const char *whose);

// Whether the result overlaps any of them, by one of the tests in layout.h.
typedef bool OverlapTest(const gpucc_array *first, const gpucc_array *second);
bool overlaps_inputs(const gpucc_array *result, const Inputs *inputs, OverlapTest *overlaps);

// The inputs must have been broadcast.
void plan_inputs(gpucc_array_work *work, Axes *axes, const Inputs *inputs);

#endif
