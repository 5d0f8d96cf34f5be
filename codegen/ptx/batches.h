// A batch is several iterations of a loop, which start by issuing all their loads.
#ifndef CODEGEN_PTX_BATCHES_H
#define CODEGEN_PTX_BATCHES_H

#include "ir/counters.h"

typedef struct {
  LoopBody body;
  unsigned iterations; // 1 if the loop is to stay as it is
  Values loads;        // in the header, and safe to run before the earlier iterations
  Values steps;        // of counters that must differ between the iterations for that to be so
} BatchPlan;

// Where there is a batch, the condition of the latch's branch can be computed ahead of the loop's
// other work, and so can the loads' addresses once that is known to hold.
BatchPlan plan_batch(const InnerLoop *loop);

#endif
