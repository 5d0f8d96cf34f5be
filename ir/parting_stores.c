// A barrier that passes over threads that have returned also passes over lanes that are yet
// to take their side of a branch. If those store on their way out, the others would miss it:
//
//   if (t >= n) { tile[t] = 0; return; }
//   __syncthreads();
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/waits.h"

static bool stores_itself(LLVMValueRef instruction) {
  LLVMValueRef address = written_address(instruction);
  return address && !all_origins_are(address, is_stack_object);
}

static bool stores_for_others(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  return stores_itself(instruction) ||
         (callee && !has_attribute(callee, SELF_CONTAINED_ATTRIBUTE) &&
          reaches_instruction(callee, stores_itself));
}

static bool is_return(LLVMValueRef instruction) {
  return LLVMIsAReturnInst(instruction);
}

typedef bool Test(LLVMValueRef instruction);

// Whether threads can get from an instruction to one that passes the test, with no barrier before
// it and through no block that is already in `seen`.
static bool leads_to(LLVMValueRef start, Test *test, Map *seen) {
  for (LLVMValueRef next = start; next; next = LLVMGetNextInstruction(next)) {
    if (test(next) || waits_for_block(next)) {
      return test(next);
    }
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(start));
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(terminator, i);
    if (map_add(seen, block) && leads_to(LLVMGetFirstInstruction(block), test, seen)) {
      return true;
    }
  }
  return false;
}

// `end` may be null.
static bool leads_to_before(LLVMBasicBlockRef side, Test *test, LLVMBasicBlockRef end) {
  Map seen = {0};
  map_add(&seen, end ? end : side);
  return side != end && leads_to(LLVMGetFirstInstruction(side), test, &seen);
}

static bool is_parting_store(LLVMValueRef instruction) {
  Map seen = {0};
  return stores_for_others(instruction) && leads_to(instruction, is_return, &seen);
}

// The optimiser may have moved the store to where the sides join, or beyond.
static bool hides_a_store(LLVMValueRef branch, LLVMBasicBlockRef join) {
  unsigned count = LLVMGetNumSuccessors(branch);
  for (unsigned waiting = 0; waiting < count; waiting++) {
    LLVMBasicBlockRef side = LLVMGetSuccessor(branch, waiting);
    bool has_barrier = leads_to_before(side, waits_for_block, join);
    for (unsigned leaving = 0; has_barrier && leaving < count; leaving++) {
      if (leads_to_before(LLVMGetSuccessor(branch, leaving), is_parting_store, side)) {
        return true;
      }
    }
  }
  return false;
}

bool stores_on_the_way_out(LLVMValueRef kernel, const Divergence *divergence) {
  FOR_EACH_BLOCK (block, kernel) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (map_has(&divergence->values, branch) && hides_a_store(branch, join_of(divergence, block))) {
      return true;
    }
  }
  return false;
}
