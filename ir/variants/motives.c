// What a kernel, as it stands, would gain from facts about its launch.
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/regions.h"
#include "ir/variants/draft.h"

enum { USUAL_BLOCK_SIZE = 256, MIN_BLOCK_SIZE = 64 };

static bool is_through_argument(const Draft *draft, Value address) {
  Origins origins = origins_of(address);
  return origins.count > 0 && argument_offset(draft, origins.items[0]) >= 0;
}

static bool writes_argument(const Draft *draft, Value instruction) {
  return written_address(instruction) && is_through_argument(draft, written_address(instruction));
}

static bool reads_argument(const Draft *draft, Value instruction) {
  Values addresses = addresses_used_by(instruction);
  return addresses.count > 0 &&
         addresses.items[addresses.count - 1] != written_address(instruction) &&
         is_through_argument(draft, addresses.items[addresses.count - 1]);
}

static bool holds_loads_back(const Draft *draft, Value instruction) {
  (void)draft;
  Value address = written_address(instruction);
  return address && !all_origins_are(address, is_stack_object);
}

static void mark_successors(Map *marked, LLVMBasicBlockRef block) {
  Value terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    if (map_add(marked, LLVMGetSuccessor(terminator, i))) {
      mark_successors(marked, LLVMGetSuccessor(terminator, i));
    }
  }
}

static bool reads_argument_after(const Draft *draft, bool (*test)(const Draft *, Value)) {
  Map later = {0};
  FOR_EACH_INSTRUCTION (instruction, draft->function) {
    if (test(draft, instruction)) {
      mark_successors(&later, LLVMGetInstructionParent(instruction));
    }
  }
  FOR_EACH_BLOCK (block, draft->function) {
    bool is_after = map_has(&later, block);
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (is_after && reads_argument(draft, instruction)) {
        return true;
      }
      is_after |= test(draft, instruction);
    }
  }
  return false;
}

// Not by way of `gridDim` or `blockIdx`, which would leave it unknown.
static bool steers_loop(Value value, Map *seen) {
  if (!map_add(seen, value)) {
    return false;
  }
  FOR_EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    bool is_plain = LLVMIsACastInst(user) || LLVMGetInstructionOpcode(user) == LLVMAdd ||
                    (LLVMIsABinaryOperator(user) && LLVMIsAConstant(LLVMGetOperand(user, 1)));
    if (LLVMIsAPHINode(user) || LLVMIsAICmpInst(user) ? is_in_loop(user)
                                                      : is_plain && steers_loop(user, seen)) {
      return true;
    }
  }
  return false;
}

// A shared array often has an element for each thread.
static unsigned likely_block_size(const Draft *draft) {
  if (draft->kernel->max_block_threads > 0) {
    return draft->kernel->max_block_threads;
  }
  Reach reach = reach_of(draft->function);
  FOR_EACH (variable, reach.shared_variables) {
    LLVMTypeRef type = LLVMGlobalGetValueType(*variable);
    uint64_t length = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
    if (length >= MIN_BLOCK_SIZE && length <= MAX_BLOCK_SIZE && length % 32 == 0) {
      return (unsigned)length;
    }
  }
  return USUAL_BLOCK_SIZE;
}

Motives find_motives(const Draft *general) {
  Motives motives = {.needs_apart = reads_argument_after(general, writes_argument),
                     .gains_apart = reads_argument_after(general, holds_loads_back)};
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    motives.uses_axis[axis] = uses_index(general->function, BLOCK_INDEX, axis);
  }
  Reach reach = reach_of(general->function);
  FOR_EACH (variable, reach.shared_variables) {
    motives.has_dynamic_shared |= LLVMIsDeclaration(*variable);
  }
  Map seen = {0};
  FOR_EACH_INSTRUCTION (instruction, general->function) {
    if (reads_index(instruction, BLOCK_SIZE, 0) &&
        !uses_index(general->function, THREAD_INDEX, 1) && steers_loop(instruction, &seen)) {
      motives.block_size = likely_block_size(general);
    }
  }
  return motives;
}
