// An estimate of what a kernel does, and of how much of that its lanes could share.
#ifndef IR_VARIANTS_WORKLOAD_H
#define IR_VARIANTS_WORKLOAD_H

#include "ir/polynomial.h"
#include "ir/variants/draft.h"

// How the addresses of a warp's threads lie.
typedef enum {
  PATTERN_SAME,     // all are one
  PATTERN_DENSE,    // each is at most WIDEST_ACCESS after the last
  PATTERN_STRIDED,  // they are further apart
  PATTERN_COMPUTED, // from the thread's index, in some other way
  PATTERN_GATHERED, // from data
} Pattern;

// One to global memory.
typedef struct {
  LLVMValueRef instruction, origin;
  Polynomial address;
  double runs;
  Spread spread;
  Pattern pattern;
  unsigned size, stride; // the second is for PATTERN_DENSE
  Widening widening;
  bool is_load, is_in_loop, is_masked;
  bool is_repeated; // another loop, or another round of an outer one, reads the same
} Traffic;

// Of something that each lane needs for itself, along the axes of a spread.
typedef struct {
  double amounts[SPREAD_COUNT];
} Spreading;

typedef struct {
  ARRAY(Traffic) traffic;
  Spreading work;             // in instructions, but for `traffic`
  ARRAY(Spreading) pressures; // the registers in use at each instruction
  double masked_work;
  bool has_long_loop, has_masked_loop, strides_over_grid;
  bool has_inner_guard;    // threads at the first row or column fail it, whatever the sizes
  unsigned streamed_bytes; // that a thread reads and its neighbours do not, or else writes
  bool shares_rows;        // it reads what its neighbour along y does
} Workload;

// For a draft that prepare_merge has accepted.
Workload measure_workload(const Draft *draft, const Costs *costs);

double total_for(const Spreading *spreading, const Plan *plan);
double registers_for(const Workload *workload, const Plan *plan);

#endif
