// The loops of a function that prepare_for_lanes has sorted, in which each is a run of blocks.
#ifndef IR_LANES_LOOP_NEST_H
#define IR_LANES_LOOP_NEST_H

#include "ir/llvm.h"
#include "support/map.h"

typedef struct {
  size_t header, latch; // the numbers of its first and last blocks
} Loop;

typedef struct {
  ARRAY(LLVMBasicBlockRef) blocks;
  Map numbers;
  ARRAY(Loop) loops; // each comes before those around it
} LoopNest;

LoopNest loop_nest_of(LLVMValueRef function);

bool loop_contains(const LoopNest *nest, const Loop *loop, LLVMBasicBlockRef block);

// Null for a block outside all loops.
const Loop *innermost_loop(const LoopNest *nest, LLVMBasicBlockRef block);

bool is_loop_header(const LoopNest *nest, LLVMBasicBlockRef block);

// Whether a block's terminator may leave a loop.
bool leaves_loop(const LoopNest *nest, LLVMBasicBlockRef block);

#endif
