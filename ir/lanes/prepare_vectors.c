// Takes out of a kernel what would keep its lanes from running as vectors.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/lanes/vectors.h"
#include "ir/passes.h"

enum { MAX_COPIED_WORDS = 8 };

static bool copies_small_struct(Value instruction) {
  if (!LLVMIsAMemCpyInst(instruction) || !LLVMIsAConstantInt(LLVMGetOperand(instruction, 2))) {
    return false;
  }
  uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2));
  return bytes % sizeof(uint32_t) == 0 && bytes <= MAX_COPIED_WORDS * sizeof(uint32_t);
}

// A copy would go lane by lane.
static void copy_by_words(Value function) {
  Values copies = find_instructions(function, copies_small_struct);
  FOR_EACH (copy, copies) {
    LLVMBuilderRef builder = build_before(*copy);
    size_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(*copy, 2)) / sizeof(uint32_t);
    Value words[MAX_COPIED_WORDS];
    for (size_t i = 0; i < count; i++) {
      Value from =
          build_byte_offset(builder, LLVMGetOperand(*copy, 1), constant_i64(i * sizeof(uint32_t)));
      words[i] = LLVMBuildLoad2(builder, integer_type(32), from, "");
      LLVMSetAlignment(words[i], 1);
    }
    for (size_t i = 0; i < count; i++) {
      Value to =
          build_byte_offset(builder, LLVMGetOperand(*copy, 0), constant_i64(i * sizeof(uint32_t)));
      LLVMSetAlignment(LLVMBuildStore(builder, words[i], to), 1);
    }
    LLVMInstructionEraseFromParent(*copy);
  }
}

// The other way from the branch that alone leads to a block, in a new block of its own, or null.
static LLVMBasicBlockRef split_bypass(LLVMBasicBlockRef block) {
  Value branch = only_user(LLVMBasicBlockAsValue(block));
  if (!branch || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch)) {
    return NULL;
  }
  // The split tells the phis of the other successor where they are now reached from.
  LLVMBasicBlockRef before = LLVMGetInstructionParent(branch);
  LLVMBasicBlockRef bypass = llvm_split_block_before(branch, "");
  bool is_first = LLVMGetSuccessor(branch, 0) == block;
  Value jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuildCondBr(build_before(jump), LLVMGetCondition(branch), is_first ? block : bypass,
                  is_first ? bypass : block);
  LLVMBuildBr(build_before(branch), LLVMGetSuccessor(branch, is_first));
  LLVMInstructionEraseFromParent(jump);
  LLVMInstructionEraseFromParent(branch);
  return bypass;
}

static bool is_dead_end(Value instruction) {
  return LLVMIsAUnreachableInst(instruction);
}

// No lane comes back from a trap, so it may be said to go anywhere. Joining the others at once
// keeps what follows an `assert` out from under a mask.
static void connect_dead_ends(Value kernel) {
  Values ends = find_instructions(kernel, is_dead_end);
  FOR_EACH (end, ends) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(*end);
    LLVMBasicBlockRef bypass =
        LLVMIsAPHINode(LLVMGetFirstInstruction(block)) ? NULL : split_bypass(block);
    if (bypass) {
      LLVMBuildBr(build_before(*end), bypass);
    } else {
      LLVMBuildRetVoid(build_before(*end));
    }
    LLVMInstructionEraseFromParent(*end);
  }
}

const char *prepare_for_vectors(Unit *unit, Value kernel, const Grouping *grouping) {
  drop_hints(kernel);
  copy_by_words(kernel);
  number_lanes(unit, kernel, grouping);
  run_llvm_function_pipeline(unit, kernel,
                             "simplifycfg,scalarizer<load-store>,early-cse,adce,lower-switch");
  // Those passes make hints of branches to dead ends.
  drop_hints(kernel);
  connect_dead_ends(kernel);
  return prepare_for_lanes(unit, kernel);
}
