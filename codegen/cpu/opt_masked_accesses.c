// Vectorised, an access under `if (i < n)` is a masked one, and on AMD's processors a stream of
// those runs at a quarter of the speed of plain ones. Most masks are full or empty, so test them.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"
#include "ir/emit.h"

#include <llvm-c/DebugInfo.h>

// The operands are (address, mask, fallback) for a load, and (value, address, mask) for a store.
static Value build_plain_access(LLVMBuilderRef builder, Value masked, bool is_load) {
  Value first = LLVMGetOperand(masked, 0);
  Value plain = is_load ? LLVMBuildLoad2(builder, LLVMTypeOf(masked), first, "")
                        : LLVMBuildStore(builder, first, LLVMGetOperand(masked, 1));
  LLVMSetAlignment(plain, 1);
  return plain;
}

static bool is_masked_access(Value instruction) {
  return calls_intrinsic(instruction, "llvm.masked.load.") ||
         calls_intrinsic(instruction, "llvm.masked.store.");
}

static bool makes_mask_of_bits(Value value) {
  return LLVMIsABitCastInst(value) && is_integer(LLVMTypeOf(LLVMGetOperand(value, 0))) &&
         LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind &&
         LLVMGetElementType(LLVMTypeOf(value)) == integer_type(1) && bits_of(value) <= 32;
}

static void add_fast_paths(Value masked) {
  bool is_load = calls_intrinsic(masked, "llvm.masked.load.");
  unsigned mask_index = is_load ? 1 : 2;
  Value mask = LLVMGetOperand(masked, mask_index);
  if (LLVMIsAConstant(mask)) {
    return;
  }
  LLVMBasicBlockRef before = LLVMGetInstructionParent(masked);
  LLVMBasicBlockRef after = llvm_split_block_before(LLVMGetNextInstruction(masked), "mask.done");
  LLVMBasicBlockRef partial = llvm_split_block_before(masked, "mask.partial");
  LLVMBasicBlockRef full = LLVMInsertBasicBlockInContext(llvm_context(), partial, "mask.full");

  Value branch = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = build_before(branch);
  Value lanes = makes_mask_of_bits(mask) ? LLVMGetOperand(mask, 0) : emit_bits(mask);
  lanes = LLVMBuildFreeze(builder, lanes, "");
  Value choice = LLVMBuildSwitch(builder, lanes, partial, 2);
  LLVMAddCase(choice, LLVMConstAllOnes(LLVMTypeOf(lanes)), full);
  LLVMAddCase(choice, LLVMConstNull(LLVMTypeOf(lanes)), after);
  expect_successor(choice, 1);
  LLVMInstructionEraseFromParent(branch);

  // Then only the partial way needs the vector.
  if (makes_mask_of_bits(mask)) {
    build_before(masked);
    LLVMSetOperand(masked, mask_index, emit_cast(LLVMBitCast, lanes, LLVMTypeOf(mask)));
  }

  builder = build_at_end(full);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(masked));
  Value plain = build_plain_access(builder, masked, is_load);
  LLVMBuildBr(builder, after);
  if (is_load) {
    builder = build_before(LLVMGetFirstInstruction(after));
    Value result = LLVMBuildPhi(builder, LLVMTypeOf(masked), "");
    LLVMReplaceAllUsesWith(masked, result);
    Value values[] = {plain, masked, LLVMGetOperand(masked, 2)};
    LLVMBasicBlockRef sources[] = {full, partial, before};
    LLVMAddIncoming(result, values, sources, LENGTH(values));
  }
}

// Without registers for masks, LLVM would insert the bits one by one.
static Value test_bits_at_once(Value instruction) {
  if (!makes_mask_of_bits(instruction)) {
    return NULL;
  }
  unsigned count = bits_of(instruction);
  Value *places = NEW(Value, count);
  for (unsigned i = 0; i < count; i++) {
    places[i] = constant_i32(1U << i);
  }
  Value each = LLVMConstVector(places, count);
  Value bits = emit_resize(LLVMGetOperand(instruction, 0), integer_type(32), false);
  return emit_compare(LLVMIntEQ, emit_binary(LLVMAnd, emit_broadcast(bits, count), each), each);
}

void cpu_opt_masked_accesses(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values accesses = find_instructions(function, is_masked_access);
    FOR_EACH (access, accesses) {
      add_fast_paths(*access);
    }
  }
  rewrite_instructions(unit, test_bits_at_once);
}
