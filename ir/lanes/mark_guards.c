// Finds guards, such as `if (i < n)`. Only at the edge of the data do lanes disagree about one, so
// it pays to keep it as a branch, with all lanes on one side and no masks. Where they do disagree,
// nothing has had an effect yet, and each can start again by itself.
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/lanes/loop_nest.h"
#include "ir/pointers.h"

typedef struct {
  LoopNest nest;
  Map varying; // what is computed from the sources
  Map affected;
} Search;

static void mark_varying(Search *search, Value value) {
  if (map_add(&search->varying, value)) {
    FOR_EACH_USE (use, value) {
      mark_varying(search, LLVMGetUser(use));
    }
  }
}

static bool has_effect(Value instruction) {
  Value address = written_address(instruction);
  if (address) {
    return !all_origins_are(address, is_stack_object);
  }
  bool is_call_with_effect = LLVMIsACallInst(instruction) &&
                             !is_harmless_in_any_lane(instruction) &&
                             !calls_intrinsic(instruction, "llvm.lifetime.") &&
                             !calls_intrinsic(instruction, "llvm.assume");
  return is_call_with_effect || LLVMIsAFenceInst(instruction) ||
         (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction));
}

static void mark_affected(Map *affected, LLVMBasicBlockRef block) {
  if (map_add(affected, block)) {
    Value terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      mark_affected(affected, LLVMGetSuccessor(terminator, i));
    }
  }
}

Map blocks_after_effects(Value function) {
  Map affected = {0};
  Values effects = find_instructions(function, has_effect);
  FOR_EACH (effect, effects) {
    mark_affected(&affected, LLVMGetInstructionParent(*effect));
  }
  return affected;
}

// Whether a value changes little from one lane to the next, as `i + 1` and `i / n` do, and `i % 2`
// and `data[i]` do not.
static bool is_smooth(const Search *search, Value value, Map *seen) {
  if (!map_has(&search->varying, value) || !map_add(seen, value)) {
    return true;
  }
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMCall:
    if (builtin_of_call(value)) {
      return builtin_of_call(value)->effect == EFFECT_INDEX;
    }
    if (LLVMGetNumArgOperands(value) > 0 && !is_harmless_in_any_lane(value)) {
      return false;
    }
    break;
  case LLVMURem:
  case LLVMSRem:
    if (LLVMIsAConstant(LLVMGetOperand(value, 1))) {
      return false;
    }
    break;
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMOr:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFreeze:
  case LLVMPHI:
    break;
  case LLVMTrunc:
    if (bits_of(value) < 32) {
      return false;
    }
    break;
  default:
    return false;
  }
  Values inputs = inputs_of(value);
  FOR_EACH (input, inputs) {
    if (!is_smooth(search, *input, seen)) {
      return false;
    }
  }
  return true;
}

static bool is_fixed(const Search *search, Value value) {
  return !LLVMIsAInstruction(value) ||
         (!map_has(&search->varying, value) &&
          !innermost_loop(&search->nest, LLVMGetInstructionParent(value)));
}

// In a loop, `j < i` and `j - i == 0` part the lanes of every thread in some round.
static bool compares_indices(const Search *search, Value comparison) {
  Value left = LLVMGetOperand(comparison, 0);
  Value right = LLVMGetOperand(comparison, 1);
  Map seen = {0};
  if (!is_smooth(search, left, &seen) || !is_smooth(search, right, &seen)) {
    return false;
  }
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  return !innermost_loop(&search->nest, LLVMGetInstructionParent(comparison)) ||
         (predicate != LLVMIntEQ && predicate != LLVMIntNE &&
          (is_fixed(search, left) || is_fixed(search, right)));
}

static bool tests_indices(const Search *search, Value condition, Map *seen) {
  if (!map_has(&search->varying, condition) || !map_add(seen, condition)) {
    return true;
  }
  switch (LLVMGetInstructionOpcode(condition)) {
  case LLVMICmp:
    return compares_indices(search, condition);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMSelect:
  case LLVMFreeze:
  case LLVMPHI:
    for (unsigned i = 0; i < operand_count(condition); i++) {
      if (!tests_indices(search, LLVMGetOperand(condition, i), seen)) {
        return false;
      }
    }
    return true;
  default:
    return false;
  }
}

static bool looks_like_guard(const Search *search, LLVMBasicBlockRef block) {
  Value branch = LLVMGetBasicBlockTerminator(block);
  Map seen = {0};
  return LLVMGetNumSuccessors(branch) == 2 && map_has(&search->varying, branch) &&
         !map_has(&search->affected, block) && !leaves_loop(&search->nest, block) &&
         tests_indices(search, LLVMGetCondition(branch), &seen);
}

// A loop that some lanes go round without the others must be under masks as a whole. Otherwise they
// would meet in different rounds.
static Divergence find_differing(Value function, const LoopNest *nest, Values sources) {
  Divergence differing = find_dependents(function, &sources);
  size_t known = sources.count;
  FOR_EACH (loop, nest->loops) {
    bool is_masked = map_has(&differing.blocks, nest->blocks.items[loop->header]);
    for (size_t i = loop->header; is_masked && i <= loop->latch; i++) {
      Value terminator = LLVMGetBasicBlockTerminator(nest->blocks.items[i]);
      if (!map_has(&differing.values, terminator)) {
        PUSH(sources, terminator);
      }
    }
  }
  return sources.count == known ? differing : find_differing(function, nest, sources);
}

// Under a mask, the lanes that are left out have arbitrary conditions.
static bool drop_masked_guards(Values *guards, const Divergence *differing) {
  Values kept = {0};
  FOR_EACH (guard, *guards) {
    if (map_has(&differing->blocks, LLVMGetInstructionParent(*guard))) {
      replace_instruction(*guard, LLVMGetOperand(*guard, 0));
    } else {
      PUSH(kept, *guard);
    }
  }
  bool has_dropped = kept.count < guards->count;
  *guards = kept;
  return has_dropped;
}

Divergence settle_guards(Value function, const Values *sources, Values guards) {
  LoopNest nest = loop_nest_of(function);
  Values own_sources = {0};
  FOR_EACH (source, *sources) {
    PUSH(own_sources, *source);
  }
  Divergence differing = find_differing(function, &nest, own_sources);
  while (drop_masked_guards(&guards, &differing)) {
    differing = find_differing(function, &nest, own_sources);
  }
  return differing;
}

Divergence mark_guards(Value function, const Values *sources,
                       bool (*may_guard)(Value branch, const void *context), const void *context) {
  Search search = {.nest = loop_nest_of(function), .affected = blocks_after_effects(function)};
  FOR_EACH (source, *sources) {
    mark_varying(&search, *source);
  }

  Values guards = {0};
  FOR_EACH_BLOCK (block, function) {
    Value branch = LLVMGetBasicBlockTerminator(block);
    if (looks_like_guard(&search, block) && (!may_guard || may_guard(branch, context))) {
      build_before(branch);
      LLVMSetCondition(branch, emit_marker(MARKER_AGREED, LLVMGetCondition(branch)));
      PUSH(guards, LLVMGetCondition(branch));
    }
  }
  return settle_guards(function, sources, guards);
}
