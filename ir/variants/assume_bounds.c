// Takes the bounds checks of a window, as in `if (x + i >= 0 && x + i < n) sum += ...`, out of the
// way of merged lanes. They fail only near an edge, where the lanes can go one by one. So each is
// made once, before the loads and outside its loop, and what remains is straight code.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/loops.h"
#include "ir/modules.h"
#include "ir/polynomial.h"
#include "ir/variants/draft.h"

#include <stdlib.h>

// An index is usually greater than a constant up to this.
enum { MAX_MARGIN = 64 };

typedef enum { USUALLY_FALSE, USUALLY_TRUE, UNPREDICTABLE } Prediction;

typedef struct {
  Value comparison;
  unsigned index_side;
  bool is_true;
} Check;

typedef ARRAY(Check) Checks;

// ---- Predictions ----

static bool is_thread_index(Value value) {
  return reads_index(value, THREAD_INDEX, 0) || reads_index(value, THREAD_INDEX, 1);
}

static bool is_index(Value value) {
  return is_thread_index(value) || reads_index(value, BLOCK_INDEX, 0) ||
         reads_index(value, BLOCK_INDEX, 1);
}

// Whether all that a polynomial has is indices, sizes, arguments and the rounds of loops.
static bool is_plain(const Draft *draft, const Algebra *algebra, const Polynomial *polynomial,
                     bool *has_index, bool *grows) {
  FOR_EACH (term, polynomial->terms) {
    for (unsigned i = 0; i < term->degree; i++) {
      Value factor = algebra->atoms.items[term->factors[i]].value;
      if (LLVMIsAPHINode(factor) ||
          (LLVMIsALoadInst(factor) && argument_offset(draft, factor) < 0)) {
        return false;
      }
      *has_index |= is_index(factor);
      *grows |= is_thread_index(factor) && term->degree == 1 && (int64_t)term->coefficient > 0;
    }
  }
  return true;
}

static bool is_upper_bound(LLVMIntPredicate predicate) {
  return predicate == LLVMIntSLT || predicate == LLVMIntSLE || predicate == LLVMIntULT ||
         predicate == LLVMIntULE;
}

static Prediction predict_side(const Draft *draft, Algebra *algebra, Value comparison,
                               unsigned side) {
  Value bound = LLVMGetOperand(comparison, 1 - side);
  Polynomial index = polynomial_of(algebra, LLVMGetOperand(comparison, side));
  Polynomial limit = polynomial_of(algebra, bound);
  bool has_index[2] = {false, false};
  bool grows[2] = {false, false};
  if (!is_plain(draft, algebra, &index, &has_index[0], &grows[0]) ||
      !is_plain(draft, algebra, &limit, &has_index[1], &grows[1]) || !grows[0] || has_index[1]) {
    return UNPREDICTABLE;
  }
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
    return predicate == LLVMIntNE;
  }
  bool is_below = is_upper_bound(predicate) == (side == 0);
  if (limit.terms.count == 0) {
    return llabs((int64_t)limit.constant) <= MAX_MARGIN ? !is_below : UNPREDICTABLE;
  }
  // `i < k` may as well divide the grid in two, but `i + 1 < n` and `i < n - 1` look past an edge.
  bool is_offset = index.constant != limit.constant;
  FOR_EACH (term, index.terms) {
    is_offset |= LLVMValueIsBasicBlock(algebra->atoms.items[term->factors[0]].value);
  }
  return is_offset ? is_below : UNPREDICTABLE;
}

static Prediction predict(const Draft *draft, Algebra *algebra, Value condition, Checks *checks) {
  enum { MAX_CHECKS = 8 };
  if (LLVMIsAConstantInt(condition)) {
    return !LLVMIsNull(condition);
  }
  for (unsigned side = 0; LLVMIsAICmpInst(condition) && side < 2; side++) {
    Prediction prediction = predict_side(draft, algebra, condition, side);
    if (prediction != UNPREDICTABLE && checks->count < MAX_CHECKS) {
      PUSH(*checks, (Check){condition, side, prediction == USUALLY_TRUE});
      return prediction;
    }
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
  if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMSelect) {
    return UNPREDICTABLE;
  }
  Prediction first = predict(draft, algebra, LLVMGetOperand(condition, 0), checks);
  if (first == UNPREDICTABLE) {
    return first;
  }
  unsigned next = opcode == LLVMSelect && first == USUALLY_FALSE ? 2 : 1;
  Prediction second = predict(draft, algebra, LLVMGetOperand(condition, next), checks);
  if (second == UNPREDICTABLE || opcode == LLVMSelect) {
    return second;
  }
  if (opcode == LLVMXor) {
    return first != second;
  }
  return opcode == LLVMAnd ? first && second : first || second;
}

// ---- Requirements ----

static void require(const Check *check, Value comparison) {
  emit_marker(MARKER_REQUIRED, check->is_true ? comparison : emit_not(comparison));
}

static bool is_signed_comparison(Value comparison) {
  return LLVMGetICmpPredicate(comparison) >= LLVMIntSGT;
}

static void require_at(const Check *check, Value index) {
  Value operands[] = {LLVMGetOperand(check->comparison, 0), LLVMGetOperand(check->comparison, 1)};
  operands[check->index_side] = index;
  require(check, emit_compare(LLVMGetICmpPredicate(check->comparison), operands[0], operands[1]));
}

// An index that does not wrap, and is in bounds in the first round and the last, always is.
static bool require_before_loop(const Check *check) {
  Value comparison = check->comparison;
  Value index = LLVMGetOperand(comparison, check->index_side);
  Recurrence recurrence = {0};
  if (LLVMGetICmpPredicate(comparison) <= LLVMIntNE || !is_integer(LLVMTypeOf(index)) ||
      bits_of(index) != 32 ||
      !llvm_build_recurrence(index, LLVMGetOperand(comparison, 1 - check->index_side),
                             &recurrence)) {
    return false;
  }
  build_before(recurrence.place);
  bool is_signed = is_signed_comparison(comparison);
  LLVMTypeRef wide = integer_type(WORD_BITS);
  Value travel =
      emit_with_constant(LLVMMul, emit_resize(recurrence.last_round, wide, false), recurrence.step);
  Value end = emit_binary(LLVMAdd, emit_resize(recurrence.start, wide, is_signed), travel);
  Value last = emit_resize(end, LLVMTypeOf(index), false);
  emit_marker(MARKER_REQUIRED, emit_compare(LLVMIntEQ, emit_resize(last, wide, is_signed), end));
  require_at(check, recurrence.start);
  require_at(check, last);
  return true;
}

// Returns false if it depends on something that must stay after `place`.
static bool move_before(Value value, Value place) {
  if (!LLVMIsAInstruction(value) ||
      LLVMGetInstructionParent(value) != LLVMGetInstructionParent(place) ||
      llvm_comes_before(value, place)) {
    return true;
  }
  Values inputs = inputs_of(value);
  bool can_move = value != place && is_harmless_in_any_lane(value);
  FOR_EACH (input, inputs) {
    can_move = can_move && move_before(*input, place);
  }
  if (can_move) {
    llvm_speculate_before(value, place);
  }
  return can_move;
}

// A load cannot be issued before a requirement that comes first.
static void gather_requirements(Value function) {
  FOR_EACH_BLOCK (block, function) {
    Value first_access = NULL;
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (first_access && marker_of(instruction) == MARKER_REQUIRED) {
        move_before(instruction, first_access);
      } else if (!first_access && !is_harmless_in_any_lane(instruction) &&
                 !LLVMIsAAllocaInst(instruction)) {
        first_access = instruction;
      }
    }
  }
}

// The way of a branch that adds to a result, where the other goes straight to that result. Else -1.
static int working_way(Value branch, LLVMBasicBlockRef join) {
  if (LLVMGetNumSuccessors(branch) != 2 || !LLVMIsABranchInst(branch) || !join ||
      !LLVMIsAPHINode(LLVMGetFirstInstruction(join))) {
    return -1;
  }
  bool skips[] = {LLVMGetSuccessor(branch, 0) == join, LLVMGetSuccessor(branch, 1) == join};
  return skips[0] != skips[1] ? skips[0] : -1;
}

typedef struct {
  Value branch;
  bool is_true;
  Checks checks;
} Bet;

void assume_bounds(Draft *draft) {
  Value function = draft->function;
  Algebra algebra = {.function = function, .is_approximate = true};
  Map affected = blocks_after_effects(function);
  LLVMBasicBlockRef *joins = NEW(LLVMBasicBlockRef, LLVMCountBasicBlocks(function));
  llvm_post_dominators(function, joins);
  ARRAY(Bet) bets = {0};
  FOR_EACH_BLOCK (block, function) {
    Bet bet = {.branch = LLVMGetBasicBlockTerminator(block)};
    int way = working_way(bet.branch, *joins++);
    bet.is_true = way == 0;
    if (way >= 0 && !map_has(&affected, block) &&
        predict(draft, &algebra, LLVMGetCondition(bet.branch), &bet.checks) == bet.is_true) {
      PUSH(bets, bet);
    }
  }
  if (bets.count == 0) {
    return;
  }
  draft->one_lane = llvm_clone_function(function);
  FOR_EACH (bet, bets) {
    FOR_EACH (check, bet->checks) {
      if (!require_before_loop(check)) {
        build_before(bet->branch);
        require(check, check->comparison);
      }
    }
  }
  FOR_EACH (bet, bets) {
    LLVMSetCondition(bet->branch, LLVMConstInt(integer_type(1), bet->is_true, false));
  }
  run_llvm_function_pipeline(draft->unit, function,
                             "simplifycfg,early-cse," INSTCOMBINE ",simplifycfg");
  gather_requirements(function);
}
