// A bridge to LLVM's analysis of loops, which its C API lacks.
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include <llvm-c/Types.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const LLVMBasicBlockRef *blocks; // in reverse post-order, so the header is first
  size_t block_count;
  // Both are null unless the loop is in simplified form, and only its last block leaves it.
  LLVMBasicBlockRef preheader, exit;
  bool is_countable;         // its number of iterations can be computed before it starts
  bool count_needs_division; // by a variable
} InnerLoop;

// Calls `visit` for each innermost loop that has no `#pragma unroll`. It may change that loop and
// add blocks, but must leave the other loops as they are.
void llvm_visit_inner_loops(LLVMValueRef function, void (*visit)(const InnerLoop *loop));

// Asks `choose` for an unroll factor for each innermost loop that has no `#pragma unroll`, and
// leaves the answer for the next loop-unroll pass. A factor of 1 leaves the loop as it is.
void llvm_request_unrolling(LLVMValueRef function, unsigned (*choose)(const InnerLoop *loop));

// Replaces each of `others`, one for each block of a function, with the header of the innermost
// loop that holds both blocks, or with null.
void llvm_common_loop_headers(LLVMValueRef function, LLVMBasicBlockRef *others);

// The header of a loop that is inside `depth` others, or null.
LLVMBasicBlockRef llvm_find_deep_loop(LLVMValueRef function, unsigned depth);

// Finds each loop that a thread can leave only by way of a convergent call, but may go round
// without one, and makes an inner loop of the rounds without.
void llvm_nest_rounds_without_waits(LLVMValueRef function);

// How often each block of a function, in order, runs in one call of it. A loop whose length is not
// a constant counts as `usual_rounds`, and both ways of any other branch count as taken.
void llvm_estimate_runs(LLVMValueRef function, double usual_rounds, double *runs);

typedef struct {
  LLVMValueRef start, last_round; // of which the first is 0
  int64_t step;
  LLVMValueRef place; // before the loop, and after both values
} Recurrence;

// Returns false unless an integer changes by a constant in each round of a countable loop, before
// which `fixed` is at hand.
bool llvm_build_recurrence(LLVMValueRef integer, LLVMValueRef fixed, Recurrence *recurrence);

void llvm_forbid_unrolling(LLVMValueRef latch_branch);

// Orders a function's blocks so that each loop's are together, from its header to its latch, and
// all other branches go forwards. Returns false if a loop has several entries or latches.
bool llvm_sort_blocks_by_loops(LLVMValueRef function);

// Promises that, in each innermost loop around a call of `callee`, the iterations are independent.
void llvm_mark_loops_parallel(LLVMValueRef function, LLVMValueRef callee);

#ifdef __cplusplus
}
#endif

#endif
