// What a kernel does with the indices of its thread and its block.
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/variants/draft.h"

#include <stdint.h>

static const Builtin *index_builtin(IndexKind kind, unsigned axis) {
  return &BUILTINS[kind * AXIS_COUNT + axis];
}

bool reads_index(Value value, IndexKind kind, unsigned axis) {
  return builtin_of_call(value) == index_builtin(kind, axis);
}

static Values find_reads(Value function, IndexKind kind, unsigned axis) {
  Values reads = {0};
  Value builtin = LLVMGetNamedFunction(
      LLVMGetGlobalParent(function), format(BUILTIN_PREFIX "%s", index_builtin(kind, axis)->name));
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (builtin && direct_callee(instruction) == builtin) {
      PUSH(reads, instruction);
    }
  }
  return reads;
}

bool uses_index(Value function, IndexKind kind, unsigned axis) {
  return find_reads(function, kind, axis).count > 0;
}

Value emit_index(LLVMModuleRef module, IndexKind kind, unsigned axis) {
  return build_call(the_builder(), builtin_declare(module, index_builtin(kind, axis)), NULL);
}

void replace_index(Value function, IndexKind kind, unsigned axis, Value value) {
  Values reads = find_reads(function, kind, axis);
  FOR_EACH (read, reads) {
    replace_instruction(*read, value);
  }
}

IndexKind lane_index(const Draft *draft, unsigned axis) {
  return draft->is_adjacent[axis] ? THREAD_INDEX : BLOCK_INDEX;
}

void assume_block_size(Draft *draft, unsigned axis, unsigned size) {
  FOR_EACH (known, draft->conditions) {
    if (known->kind == FATBIN_BLOCK_SIZE && known->subject == axis && known->value == size) {
      return;
    }
  }
  replace_index(draft->function, BLOCK_SIZE, axis, constant_i32(size));
  add_condition(&draft->conditions, FATBIN_BLOCK_SIZE, axis, size);
}

// ---- The index in the grid ----

// What a value holds of `blockIdx * blockDim + threadIdx`, beside anything that is added.
typedef enum { HAS_NEITHER, HAS_THREAD, HAS_START, HAS_BOTH, HAS_BARE_BLOCK } Holding;

typedef struct {
  unsigned axis;
  uint64_t block_size; // if the kernel has a constant for it
  Map holdings;
  Values partial_sums;
} Match;

static Holding holding_of(const Match *match, Value value) {
  return (Holding)map_get(&match->holdings, value);
}

static bool is_sum(Value value) {
  return value && LLVMGetInstructionOpcode(value) == LLVMAdd;
}

static Value without_extension(Value value) {
  while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) {
    value = LLVMGetOperand(value, 0);
  }
  return value;
}

static bool is_block_size(Match *match, Value factor, bool is_shift) {
  if (!LLVMIsAConstantInt(factor)) {
    return !is_shift && reads_index(without_extension(factor), BLOCK_SIZE, match->axis);
  }
  uint64_t size = LLVMConstIntGetZExtValue(factor);
  size = is_shift ? UINT64_C(1) << (size % WORD_BITS) : size;
  match->block_size = match->block_size > 0 ? match->block_size : size;
  return size == match->block_size && size > 0 && size <= MAX_BLOCK_SIZE;
}

// Returns false for any other use of a part. Only a bare part may be extended: a sum might wrap
// before the rest is added.
static bool follow(Match *match, Value user) {
  Value operands[2] = {NULL, NULL};
  Holding holdings[2] = {HAS_NEITHER, HAS_NEITHER};
  bool has_part = false;
  for (unsigned i = 0; i < operand_count(user); i++) {
    Holding holding = holding_of(match, LLVMGetOperand(user, i));
    has_part |= holding != HAS_NEITHER;
    operands[i % 2] = LLVMGetOperand(user, i);
    holdings[i % 2] = holding;
  }
  if (!has_part) {
    return true;
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
  unsigned side = holdings[0] == HAS_NEITHER;
  Holding result = holdings[side];
  if (opcode == LLVMZExt || opcode == LLVMSExt) {
    map_set(&match->holdings, user, result);
    return !is_sum(operands[0]);
  }
  if (opcode == LLVMMul || (opcode == LLVMShl && side == 0)) {
    map_set(&match->holdings, user, HAS_START);
    return result == HAS_BARE_BLOCK && bits_of(user) <= WORD_BITS &&
           is_block_size(match, operands[1 - side], opcode == LLVMShl);
  }
  result = holdings[0] | holdings[1];
  map_set(&match->holdings, user, result == HAS_BOTH ? HAS_NEITHER : result);
  // The index is added at another point now, so a sum on the way to it may wrap.
  if (result != HAS_BOTH || is_sum(operands[0]) || is_sum(operands[1])) {
    PUSH(match->partial_sums, user);
  }
  return opcode == LLVMAdd && holdings[0] != holdings[1] && result <= HAS_BOTH;
}

bool use_grid_index(Draft *draft, unsigned axis) {
  Match match = {.axis = axis};
  Value function = draft->function;
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (reads_index(instruction, THREAD_INDEX, axis) ||
        reads_index(instruction, BLOCK_INDEX, axis)) {
      map_set(&match.holdings, instruction,
              reads_index(instruction, THREAD_INDEX, axis) ? HAS_THREAD : HAS_BARE_BLOCK);
    } else if (!follow(&match, instruction)) {
      return false;
    }
  }
  // A phi comes before some of its operands.
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (LLVMIsAPHINode(instruction) && !follow(&match, instruction)) {
      return false;
    }
  }
  FOR_EACH (sum, match.partial_sums) {
    LLVMSetNSW(*sum, false);
    LLVMSetNUW(*sum, false);
  }
  if (match.block_size > 0) {
    assume_block_size(draft, axis, (unsigned)match.block_size);
  }
  replace_index(function, BLOCK_INDEX, axis, constant_i32(0));
  // With room for the lanes past the edge, the index is then an int.
  add_condition(&draft->conditions, FATBIN_MAX_THREADS, axis, INT32_MAX - UINT16_MAX);
  draft->is_adjacent[axis] = true;
  return true;
}
