// The branches that a group needs and a single lane did not: ways for usual and rare cases, and
// loops over the lanes for what has no vector form.
#include "ir/bridge.h"
#include "ir/lanes/widening.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

typedef LLVMBasicBlockRef Block;

Fork fork_before(Value place, Value condition) {
  Block before = LLVMGetInstructionParent(place);
  Block after = llvm_split_block_before(place, "");
  Block ways[] = {LLVMInsertBasicBlockInContext(llvm_context(), after, "usual"),
                  LLVMInsertBasicBlockInContext(llvm_context(), after, "rare")};
  Value jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = build_before(jump);
  Value frozen = LLVMBuildFreeze(builder, condition, "");
  expect_successor(LLVMBuildCondBr(builder, frozen, ways[0], ways[1]), 0);
  LLVMInstructionEraseFromParent(jump);
  Fork fork = {.place = place};
  for (size_t i = 0; i < LENGTH(ways); i++) {
    LLVMPositionBuilderAtEnd(builder, ways[i]);
    fork.jumps[i] = LLVMBuildBr(builder, after);
  }
  return fork;
}

static bool has_result(Value instruction) {
  return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
}

Value join_results(const Fork *fork, Value usual, Value rare) {
  Value phi = LLVMBuildPhi(build_before(fork->place), LLVMTypeOf(usual), "");
  Block ends[] = {LLVMGetInstructionParent(fork->jumps[0]),
                  LLVMGetInstructionParent(fork->jumps[1])};
  LLVMAddIncoming(phi, (Value[]){usual, rare}, ends, LENGTH(ends));
  return phi;
}

void skip_if_empty(const Widener *widener, Value instruction) {
  Value any = emit_any(widener, widener->mask);
  Fork fork = fork_before(LLVMGetNextInstruction(instruction), any);
  LLVMInstructionRemoveFromParent(instruction);
  LLVMPositionBuilderBefore(the_builder(), fork.jumps[0]);
  LLVMInsertIntoBuilder(the_builder(), instruction);
  if (has_result(instruction)) {
    Value nothing = LLVMConstNull(LLVMTypeOf(instruction));
    Value phi = join_results(&fork, nothing, nothing);
    LLVMReplaceAllUsesWith(instruction, phi);
    LLVMSetOperand(phi, 0, instruction);
  }
}

Value mask_or_all(const Widener *widener) {
  return widener->mask ? widener->mask : LLVMConstAllOnes(vector_type(widener, integer_type(1)));
}

void trap_if_divisor_is_zero(const Widener *widener, Value division) {
  Value divisors = emit_vector(widener, LLVMGetOperand(division, 1));
  Value zeros = emit_compare(LLVMIntEQ, divisors, LLVMConstNull(LLVMTypeOf(divisors)));
  Fork fork = fork_before(division, emit_not(emit_any(widener, emit_both(widener->mask, zeros))));
  build_before(fork.jumps[1]);
  emit_intrinsic("trap", LLVMVoidTypeInContext(llvm_context()), NULL, 0);
  build_before(division);
}

// Unrolled, each of these loops would make as much code as a small kernel.
static void forbid_unrolling(Value latch) {
  static const char NAME[] = "llvm.loop.unroll.disable";
  LLVMMetadataRef name = LLVMMDStringInContext2(llvm_context(), NAME, strlen(NAME));
  LLVMMetadataRef itself = LLVMTemporaryMDNode(llvm_context(), NULL, 0);
  LLVMMetadataRef items[] = {itself, LLVMMDNodeInContext2(llvm_context(), &name, 1)};
  Value loop = metadata_list(items, LENGTH(items));
  LLVMMetadataReplaceAllUsesWith(itself, LLVMValueAsMetadata(loop));
  LLVMSetMetadata(latch, metadata_kind("llvm.loop"), loop);
}

Value emit_lane_loop(const Widener *widener, Value instruction, Value place) {
  build_before(place);
  Value lanes = emit_resize(emit_lane_bits(widener, mask_or_all(widener)), integer_type(32), false);
  Fork fork = fork_before(place, emit_compare_with(LLVMIntNE, lanes, 0));
  Block entry = LLVMGetInstructionParent(fork.jumps[0]);
  Block end = llvm_split_block_before(fork.jumps[0], "");
  Value jump = LLVMGetBasicBlockTerminator(entry);
  Block loop = llvm_split_block_before(jump, "lane");

  LLVMBuilderRef builder = build_before(jump);
  bool is_used = LLVMGetFirstUse(instruction) != NULL;
  Value none = is_used ? LLVMConstNull(vector_type(widener, LLVMTypeOf(instruction))) : NULL;
  Value earlier = is_used ? LLVMBuildPhi(builder, LLVMTypeOf(none), "") : NULL;
  Value pending = LLVMBuildPhi(builder, LLVMTypeOf(lanes), "");
  Value lane = EMIT_INTRINSIC("cttz", pending, LLVMConstAllOnes(integer_type(1)));
  Value own = emit_for_lane(widener, instruction, lane);
  Value results = is_used ? LLVMBuildInsertElement(builder, earlier, own, lane, "") : NULL;
  Value rest = emit_binary(LLVMAnd, pending, emit_with_constant(LLVMAdd, pending, -1));
  forbid_unrolling(LLVMBuildCondBr(builder, emit_compare_with(LLVMIntNE, rest, 0), loop, end));
  LLVMInstructionEraseFromParent(jump);

  Block sources[] = {entry, loop};
  LLVMAddIncoming(pending, (Value[]){lanes, rest}, sources, LENGTH(sources));
  if (!is_used) {
    return NULL;
  }
  LLVMAddIncoming(earlier, (Value[]){none, results}, sources, LENGTH(sources));
  return join_results(&fork, results, none);
}
