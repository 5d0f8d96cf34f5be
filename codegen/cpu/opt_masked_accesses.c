// Vectorised, an access under `if (i < n)` is a masked one, and on AMD's processors a stream of
// those runs at a quarter of the speed of plain ones. Most masks are full or empty, so test them.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"

// The operands are (address, mask, fallback) for a load, and (value, address, mask) for a store.
static LLVMValueRef build_plain_access(LLVMBuilderRef builder, LLVMValueRef masked, bool is_load) {
  LLVMValueRef first = LLVMGetOperand(masked, 0);
  LLVMValueRef plain = is_load ? LLVMBuildLoad2(builder, LLVMTypeOf(masked), first, "")
                               : LLVMBuildStore(builder, first, LLVMGetOperand(masked, 1));
  LLVMSetAlignment(plain, 1);
  return plain;
}

static void add_fast_paths(LLVMValueRef masked) {
  bool is_load = calls_intrinsic(masked, "llvm.masked.load.");
  LLVMBasicBlockRef before = LLVMGetInstructionParent(masked);
  LLVMBasicBlockRef after = llvm_split_block_before(LLVMGetNextInstruction(masked), "mask.done");
  LLVMBasicBlockRef partial = llvm_split_block_before(masked, "mask.partial");
  LLVMBasicBlockRef full = LLVMInsertBasicBlockInContext(llvm_context(), partial, "mask.full");

  LLVMValueRef branch = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = build_before(branch);
  LLVMValueRef mask = LLVMGetOperand(masked, is_load ? 1 : 2);
  LLVMTypeRef bits = integer_type(LLVMGetVectorSize(LLVMTypeOf(mask)));
  LLVMValueRef lanes = LLVMBuildFreeze(builder, LLVMBuildBitCast(builder, mask, bits, ""), "");
  LLVMValueRef choice = LLVMBuildSwitch(builder, lanes, partial, 2);
  LLVMAddCase(choice, LLVMConstAllOnes(bits), full);
  LLVMAddCase(choice, LLVMConstNull(bits), after);
  LLVMInstructionEraseFromParent(branch);

  builder = build_at_end(full);
  LLVMValueRef plain = build_plain_access(builder, masked, is_load);
  LLVMBuildBr(builder, after);
  if (is_load) {
    builder = build_before(LLVMGetFirstInstruction(after));
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(masked), "");
    LLVMReplaceAllUsesWith(masked, result);
    LLVMValueRef values[] = {plain, masked, LLVMGetOperand(masked, 2)};
    LLVMBasicBlockRef sources[] = {full, partial, before};
    LLVMAddIncoming(result, values, sources, LENGTH(values));
  }
}

void cpu_opt_masked_accesses(Unit *unit) {
  Values accesses = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_intrinsic(instruction, "llvm.masked.load.") ||
          calls_intrinsic(instruction, "llvm.masked.store.")) {
        PUSH(accesses, instruction);
      }
    }
  }
  FOR_EACH (access, accesses) {
    add_fast_paths(*access);
  }
}
