// Most groups pass a test such as `i < n` with all their lanes, and their first and last lanes are
// enough to tell. That is much cheaper than a mask, where masks have no registers of their own.
#include "ir/lanes/widening.h"

enum { MAX_DEPTH = 4 };

static Value emit_either(Value x, Value y) {
  if (!x || !y) {
    return x ? x : y;
  }
  return emit_select(x, LLVMConstAllOnes(LLVMTypeOf(x)), y);
}

// Whether a comparison gives `wanted` at both ends, and so between them.
static Value emit_at_both_ends(const Widener *widener, Value comparison, LLVMIntPredicate predicate,
                               bool wanted) {
  Value result = NULL;
  Value firsts[2];
  Value lasts[2];
  for (unsigned side = 0; side < 2; side++) {
    Value operand = LLVMGetOperand(comparison, side);
    firsts[side] = first_lane_of(widener, operand);
    lasts[side] = emit_last_lane(widener, operand);
    result = emit_both(result, evenness_of(widener, operand));
    result = emit_both(result, emit_does_not_wrap(widener, operand, predicate >= LLVMIntSGT));
  }
  Value first = emit_compare(predicate, firsts[0], firsts[1]);
  Value last = emit_compare(predicate, lasts[0], lasts[1]);
  return emit_both(result, wanted ? emit_binary(LLVMAnd, first, last)
                                  : emit_not(emit_binary(LLVMOr, first, last)));
}

static Value emit_for_comparison(const Widener *widener, Value comparison, bool wanted) {
  for (unsigned side = 0; side < 2; side++) {
    Value operand = LLVMGetOperand(comparison, side);
    if (is_pointer(operand) || !has_stride(shape_of(&widener->shapes, operand))) {
      return NULL;
    }
  }
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  if (predicate != LLVMIntEQ && predicate != LLVMIntNE) {
    return emit_at_both_ends(widener, comparison, predicate, wanted);
  }
  // This is how LLVM spells `i > 0` once it knows that `i` is not negative.
  return wanted == (predicate == LLVMIntNE)
             ? emit_at_both_ends(widener, comparison, LLVMIntUGT, true)
             : NULL;
}

static Value emit_surely(const Widener *widener, Value condition, bool wanted, unsigned depth) {
  if (is_shared(&widener->shapes, condition)) {
    return wanted ? condition : emit_not(condition);
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
  if (opcode == LLVMICmp) {
    return emit_for_comparison(widener, condition, wanted);
  }
  if (depth == MAX_DEPTH || (!LLVMIsABinaryOperator(condition) && opcode != LLVMSelect)) {
    return NULL;
  }
  Value truth = LLVMConstAllOnes(integer_type(1));
  Value second = LLVMGetOperand(condition, 1);
  if (opcode == LLVMXor && second == truth) {
    return emit_surely(widener, LLVMGetOperand(condition, 0), !wanted, depth + 1);
  }
  if (opcode == LLVMSelect && second == truth) {
    opcode = LLVMOr;
    second = LLVMGetOperand(condition, 2);
  } else if (opcode == LLVMSelect && LLVMIsNull(LLVMGetOperand(condition, 2))) {
    opcode = LLVMAnd;
  }
  if (opcode != LLVMAnd && opcode != LLVMOr) {
    return NULL;
  }
  Value x = emit_surely(widener, LLVMGetOperand(condition, 0), wanted, depth + 1);
  Value y = emit_surely(widener, second, wanted, depth + 1);
  if ((opcode == LLVMAnd) != wanted) {
    return emit_either(x, y);
  }
  return x && y ? emit_both(x, y) : NULL;
}

// A lane that has departed may have poison, which must not reach the others' bits.
static Value emit_staying_by_mask(const Widener *widener, Value living, Value condition) {
  Value staying = LLVMBuildFreeze(the_builder(), emit_vector(widener, condition), "");
  return emit_binary(LLVMAnd, living, emit_lane_bits(widener, staying));
}

Value emit_staying(const Widener *widener, Value living, Value departure) {
  Value condition = LLVMGetOperand(departure, 0);
  Value surely_all = emit_surely(widener, condition, true, 0);
  if (!surely_all) {
    return emit_staying_by_mask(widener, living, condition);
  }
  Fork fork = fork_before(departure, surely_all);
  build_before(fork.jumps[1]);
  return join_results(&fork, living, emit_staying_by_mask(widener, living, condition));
}
