// Where the threads of a block may differ.
#ifndef IR_DIVERGENCE_H
#define IR_DIVERGENCE_H

#include "ir/llvm.h"
#include "support/map.h"

// A function whose result does not differ, whatever its argument does. See ir/lanes/lanes.h.
#define AGREED_NAME "gpucc.lanes.agreed"

// Likewise. See ir/lanes/vectors.h.
#define BALLOT_LANES_FUNCTION "gpucc_ballot_lanes"

typedef struct {
  Map values; // that may differ between threads that compute them
  Map blocks; // that some threads may run without the others
  Map joins;  // for each block, the one where its threads are sure to meet again, or null
} Divergence;

// `sources` are values known to differ, beyond threads' indices, atomics, the results of warp
// operations and what comes from the thread's stack.
Divergence find_divergence(LLVMValueRef function, const Values *sources);

// All that depends on `sources`, by way of data or of control.
Divergence find_dependents(LLVMValueRef function, const Values *sources);

// Whether some threads may run an instruction that passes a test without the others.
bool has_divergent(LLVMValueRef function, const Divergence *divergence,
                   bool (*test)(LLVMValueRef instruction));

LLVMBasicBlockRef join_of(const Divergence *divergence, LLVMBasicBlockRef block);

// The loads that may give a block's threads different values from one address. `resumptions` holds
// the blocks that follow the barriers.
Values find_racing_loads(LLVMValueRef function, const Map *resumptions);

#endif
