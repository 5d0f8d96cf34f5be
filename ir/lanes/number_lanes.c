// Splits threadIdx.x into a group's index and a lane's number, and tells LLVM and the search for
// shapes what the launch guarantees about them.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/vectors.h"
#include "ir/passes.h"
#include "ir/rewriting.h"

enum { MAX_BLOCK_THREADS = 1024, MAX_TERMS = 8 };

typedef struct {
  unsigned lanes, lane_bits;
} Lanes;

static bool is_index(Value value, const char *name) {
  return LLVMIsAInstruction(value) && builtin_of_call(value) == builtin_named(name);
}

// Has the users of a value see only some of its bits, where the others are known to be 0 anyway.
static Value keep_bits(Value value, int64_t bits) {
  build_before(LLVMGetNextInstruction(value));
  Value kept = emit_with_constant(LLVMAnd, value, bits);
  LLVMReplaceAllUsesWith(value, kept);
  LLVMSetOperand(kept, 0, value);
  return kept;
}

// blockIdx.x * blockDim.x.
static bool is_block_start(Value instruction) {
  if (LLVMGetInstructionOpcode(instruction) != LLVMMul) {
    return false;
  }
  Value x = LLVMGetOperand(instruction, 0);
  Value y = LLVMGetOperand(instruction, 1);
  return (is_index(x, "block_index_x") && is_index(y, "block_size_x")) ||
         (is_index(y, "block_index_x") && is_index(x, "block_size_x"));
}

static Value emit_lane_number(LLVMModuleRef module, unsigned lanes) {
  Value function = declare_function(module, LANE_NUMBER_FUNCTION, function_type("i", ""));
  llvm_mark_pure(function);
  Value number = build_call(the_builder(), function, NULL);
  LLVMMetadataRef range[] = {LLVMValueAsMetadata(constant_i32(0)),
                             LLVMValueAsMetadata(constant_i32(lanes))};
  LLVMSetMetadata(number, metadata_kind("range"), metadata_list(range, LENGTH(range)));
  return number;
}

static void split_thread_index(const Lanes *lanes, Value index) {
  Value group = keep_bits(index, MAX_BLOCK_THREADS / lanes->lanes - 1);
  Value start = emit_with_constant(LLVMShl, group, lanes->lane_bits);
  Value number = emit_lane_number(LLVMGetGlobalParent(function_of(index)), lanes->lanes);
  Value whole = emit_binary(LLVMOr, start, number);
  LLVMSetIsDisjoint(whole, true);
  LLVMReplaceAllUsesWith(group, whole);
  LLVMSetOperand(start, 0, group);
}

static bool is_multiple(const Lanes *lanes, Value value, Value user) {
  return llvm_known_trailing_zeros(value, user) >= lanes->lane_bits;
}

static bool is_sum(Value value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

// If a value is the lane's number plus a multiple of the number of lanes, builds that multiple.
static Value emit_group_start(const Lanes *lanes, Value value, unsigned depth) {
  if (!LLVMIsAInstruction(value) || depth == MAX_TERMS) {
    return NULL;
  }
  if (calls_function(value, LANE_NUMBER_FUNCTION)) {
    return constant_i32(0);
  }
  if (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value)) {
    Value start = emit_group_start(lanes, LLVMGetOperand(value, 0), depth + 1);
    return start ? emit_cast(LLVMGetInstructionOpcode(value), start, LLVMTypeOf(value)) : NULL;
  }
  for (unsigned side = 0; is_sum(value) && side < 2; side++) {
    if (is_multiple(lanes, LLVMGetOperand(value, side), value)) {
      Value start = emit_group_start(lanes, LLVMGetOperand(value, 1 - side), depth + 1);
      return start ? emit_binary(LLVMAdd, start, LLVMGetOperand(value, side)) : NULL;
    }
  }
  return NULL;
}

// Whether comparing with the other operand gives one answer for all of a group. `x > 31` is how
// LLVM spells `x >= 32`.
static bool parts_groups_only(const Lanes *lanes, Value comparison, unsigned side) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  Value limit = LLVMGetOperand(comparison, 1 - side);
  bool excludes_limit = predicate == LLVMIntULT || predicate == LLVMIntSLT ||
                        predicate == LLVMIntUGE || predicate == LLVMIntSGE;
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
    return false;
  }
  return excludes_limit == (side == 0)
             ? is_multiple(lanes, limit, comparison)
             : LLVMIsAConstantInt(limit) &&
                   (LLVMConstIntGetZExtValue(limit) + 1) % lanes->lanes == 0;
}

static bool ignores_lane(const Lanes *lanes, Value user, unsigned side) {
  Value other = LLVMGetOperand(user, 1 - side);
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMICmp:
    return parts_groups_only(lanes, user, side);
  case LLVMLShr:
  case LLVMAShr:
    return side == 0 && LLVMIsAConstantInt(other) &&
           LLVMConstIntGetZExtValue(other) >= lanes->lane_bits;
  case LLVMUDiv:
    return side == 0 && is_multiple(lanes, other, user);
  case LLVMAnd:
    return is_multiple(lanes, other, user);
  default:
    return false;
  }
}

static void drop_lane_number(const Lanes *lanes, Value user) {
  if ((!LLVMIsABinaryOperator(user) && !LLVMIsAICmpInst(user)) ||
      !is_integer(LLVMTypeOf(LLVMGetOperand(user, 0))) ||
      bits_of(LLVMGetOperand(user, 0)) > WORD_BITS) {
    return;
  }
  for (unsigned side = 0; side < 2; side++) {
    build_before(user);
    Value start = ignores_lane(lanes, user, side)
                      ? emit_group_start(lanes, LLVMGetOperand(user, side), 0)
                      : NULL;
    if (start) {
      LLVMSetOperand(user, side, start);
    }
  }
}

void number_lanes(Unit *unit, Value kernel, const Grouping *grouping) {
  Lanes lanes = {grouping->lanes, (unsigned)__builtin_ctz(grouping->lanes)};
  Values starts = find_instructions(kernel, is_block_start);
  FOR_EACH (start, starts) {
    keep_bits(*start, MAX_GROUPED_THREADS - 1);
  }
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (is_index(instruction, "thread_index_x")) {
      split_thread_index(&lanes, instruction);
    } else if (is_index(instruction, "block_size_x")) {
      keep_bits(instruction, 2 * MAX_BLOCK_THREADS - (grouping->fills_rows ? lanes.lanes : 1));
    }
  }
  // This finds which sums cannot wrap round, and which divisions are shifts.
  run_llvm_function_pipeline(unit, kernel, INSTCOMBINE);
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    drop_lane_number(&lanes, instruction);
  }
}
