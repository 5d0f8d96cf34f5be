// Finds the values and blocks in which the threads of a block may differ.
//
// A branch on a divergent value makes divergent every block between it and its post-dominator, and
// all that those blocks compute. A plain load from a uniform address is uniform, unless it is among
// the sources.
#include "ir/divergence.h"

#include "ir/bridge.h"
#include "ir/builtins.h"

typedef struct {
  Divergence found;
  Values pending;
} Search;

LLVMBasicBlockRef join_of(const Divergence *divergence, LLVMBasicBlockRef block) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a Map holds numbers.
  return (LLVMBasicBlockRef)map_get(&divergence->joins, block);
}

bool has_divergent(LLVMValueRef function, const Divergence *divergence,
                   bool (*test)(LLVMValueRef instruction)) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (test(instruction) && map_has(&divergence->blocks, LLVMGetInstructionParent(instruction))) {
      return true;
    }
  }
  return false;
}

static void mark_value(Search *search, LLVMValueRef value) {
  if (map_add(&search->found.values, value)) {
    PUSH(search->pending, value);
  }
}

// Marks what lies between a divergent branch and `join`, where its threads meet again.
static void mark_region(Search *search, LLVMValueRef branch, LLVMBasicBlockRef join, Map *seen) {
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(branch, i);
    if (!map_add(seen, block)) {
      continue;
    }
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (block == join && !LLVMIsAPHINode(instruction)) {
        break;
      }
      mark_value(search, instruction);
    }
    if (block != join) {
      map_add(&search->found.blocks, block);
      mark_region(search, LLVMGetBasicBlockTerminator(block), join, seen);
    }
  }
}

static bool is_always_uniform(LLVMValueRef instruction) {
  return calls_function(instruction, BUILTIN_PREFIX "block_count") ||
         calls_function(instruction, AGREED_NAME) ||
         calls_function(instruction, BALLOT_LANES_FUNCTION);
}

static void propagate(Search *search, LLVMValueRef value) {
  FOR_EACH_USE (use, value) {
    if (!is_always_uniform(LLVMGetUser(use))) {
      mark_value(search, LLVMGetUser(use));
    }
  }
  // A branch inside a region stays inside it, so it adds nothing.
  LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
  if (LLVMIsATerminatorInst(value) && !map_has(&search->found.blocks, block)) {
    Map seen = {0};
    mark_region(search, value, join_of(&search->found, block), &seen);
  }
}

Divergence find_dependents(LLVMValueRef function, const Values *sources) {
  Search search = {0};
  LLVMBasicBlockRef *joins = NEW(LLVMBasicBlockRef, LLVMCountBasicBlocks(function));
  llvm_post_dominators(function, joins);
  FOR_EACH_BLOCK (block, function) {
    map_set(&search.found.joins, block, (uintptr_t)*joins++);
  }
  FOR_EACH (source, *sources) {
    mark_value(&search, *source);
  }
  while (search.pending.count > 0) {
    propagate(&search, POP(search.pending));
  }
  return search.found;
}

static bool differs_by_itself(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  if (builtin) {
    return builtin < BUILTINS + AXIS_COUNT || builtin->effect == EFFECT_EXCHANGE ||
           builtin->effect == EFFECT_ACCESS;
  }
  return LLVMIsAAllocaInst(instruction) || llvm_is_atomic(instruction) ||
         llvm_is_volatile(instruction) ||
         (LLVMIsACallInst(instruction) && !llvm_is_pure_and_speculatable(instruction));
}

Divergence find_divergence(LLVMValueRef function, const Values *sources) {
  Values all = {0};
  FOR_EACH (source, *sources) {
    PUSH(all, *source);
  }
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (differs_by_itself(instruction)) {
      PUSH(all, instruction);
    }
  }
  return find_dependents(function, &all);
}
