// The hardware's barrier passes over threads that have returned, but also over lanes that are yet
// to take their side of a branch. If those store on their way out, the others would miss it:
//
//   if (t >= n) { tile[t] = 0; return; }
//   __syncthreads();
//
// Such a kernel takes turns at its barriers.
#include "codegen/amdgcn/passes.h"
#include "ir/builtins.h"
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/waits.h"

static bool is_block_barrier(LLVMValueRef instruction) {
  return calls_function(instruction, BUILTIN_PREFIX "block_barrier") ||
         calls_function(instruction, BUILTIN_PREFIX "block_count");
}

// What is cold writes the log, which no thread reads.
static bool stores_for_others(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  if (callee && !LLVMIsDeclaration(callee)) {
    return !has_attribute(callee, "cold") && has_instruction(callee, stores_for_others);
  }
  LLVMValueRef address = written_address(instruction);
  return address && !all_origins_are(address, is_stack_object);
}

// Whether threads can get from a block to an instruction that passes the test, with no barrier
// before it and no block that is already in `seen`.
static bool leads_to(LLVMBasicBlockRef block, bool (*test)(LLVMValueRef instruction), Map *seen) {
  if (!map_add(seen, block)) {
    return false;
  }
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (test(instruction) || is_block_barrier(instruction)) {
      return test(instruction);
    }
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    if (leads_to(LLVMGetSuccessor(terminator, i), test, seen)) {
      return true;
    }
  }
  return false;
}

static bool meets_barrier(LLVMBasicBlockRef side, LLVMBasicBlockRef join) {
  Map seen = {0};
  if (join) {
    map_add(&seen, join);
  }
  return leads_to(side, is_block_barrier, &seen);
}

// The optimiser may have moved the store to where the sides join, or beyond.
static bool hides_a_store(LLVMValueRef branch, LLVMBasicBlockRef join) {
  unsigned count = LLVMGetNumSuccessors(branch);
  for (unsigned waiting = 0; waiting < count; waiting++) {
    for (unsigned leaving = 0; leaving < count; leaving++) {
      Map seen = {0};
      map_add(&seen, LLVMGetSuccessor(branch, waiting));
      if (meets_barrier(LLVMGetSuccessor(branch, waiting), join) &&
          leads_to(LLVMGetSuccessor(branch, leaving), stores_for_others, &seen)) {
        return true;
      }
    }
  }
  return false;
}

static bool stores_on_the_way_out(LLVMValueRef kernel) {
  if (!has_instruction(kernel, is_block_barrier)) {
    return false;
  }
  Divergence divergence = find_divergence(kernel, &(Values){0});
  FOR_EACH_BLOCK (block, kernel) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (map_has(&divergence.values, branch) && hides_a_store(branch, join_of(&divergence, block))) {
      return true;
    }
  }
  return false;
}

void amdgcn_lower_waits(Unit *unit) {
  inline_waits(unit);
  FOR_EACH_FUNCTION (function, unit->module) {
    if (is_kernel(function)) {
      Values plan = plan_turns(
          unit, function, stores_on_the_way_out(function) ? WAITS_BY_WARP : WAITS_OF_THE_LIVING);
      lower_turns(function, &plan);
    }
  }
  link_turns(unit);
  amdgcn_place_objects(unit);
}
