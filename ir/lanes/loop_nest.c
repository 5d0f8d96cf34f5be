// Finds loops by their one branch backwards.
#include "ir/lanes/loop_nest.h"

LoopNest loop_nest_of(LLVMValueRef function) {
  LoopNest nest = {0};
  FOR_EACH_BLOCK (block, function) {
    size_t number = nest.blocks.count;
    map_set(&nest.numbers, block, number);
    PUSH(nest.blocks, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
      if (map_has(&nest.numbers, next)) {
        PUSH(nest.loops, (Loop){map_get(&nest.numbers, next), number});
      }
    }
  }
  return nest;
}

bool loop_contains(const LoopNest *nest, const Loop *loop, LLVMBasicBlockRef block) {
  size_t number = map_get(&nest->numbers, block);
  return map_has(&nest->numbers, block) && number >= loop->header && number <= loop->latch;
}

const Loop *innermost_loop(const LoopNest *nest, LLVMBasicBlockRef block) {
  FOR_EACH (loop, nest->loops) {
    if (loop_contains(nest, loop, block)) {
      return loop;
    }
  }
  return NULL;
}

bool is_loop_header(const LoopNest *nest, LLVMBasicBlockRef block) {
  const Loop *loop = innermost_loop(nest, block);
  return loop && nest->blocks.items[loop->header] == block;
}

bool leaves_loop(const LoopNest *nest, LLVMBasicBlockRef block) {
  const Loop *loop = innermost_loop(nest, block);
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; loop && i < LLVMGetNumSuccessors(terminator); i++) {
    if (!loop_contains(nest, loop, LLVMGetSuccessor(terminator, i))) {
      return true;
    }
  }
  return false;
}
