// Vectorised, a store under `if (i < n)` is a masked store, which AMD's processors run many times
// slower than a plain one. The mask is nearly always full, or in a reduction empty, so test it.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"

enum { VALUE_OPERAND, ADDRESS_OPERAND, MASK_OPERAND };

static void add_fast_paths(LLVMValueRef store) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(store);
  LLVMBasicBlockRef after = llvm_split_block_before(LLVMGetNextInstruction(store), "stored");
  LLVMBasicBlockRef partial = llvm_split_block_before(store, "store.partial");
  LLVMBasicBlockRef full = LLVMInsertBasicBlockInContext(llvm_context(), partial, "store.full");
  LLVMBuilderRef builder = build_at_end(full);
  LLVMSetAlignment(LLVMBuildStore(builder, LLVMGetOperand(store, VALUE_OPERAND),
                                  LLVMGetOperand(store, ADDRESS_OPERAND)),
                   1);
  LLVMBuildBr(builder, after);

  LLVMValueRef branch = LLVMGetBasicBlockTerminator(before);
  LLVMValueRef mask = LLVMGetOperand(store, MASK_OPERAND);
  LLVMTypeRef bits = integer_type(LLVMGetVectorSize(LLVMTypeOf(mask)));
  builder = build_before(branch);
  LLVMValueRef lanes = LLVMBuildFreeze(builder, LLVMBuildBitCast(builder, mask, bits, ""), "");
  LLVMValueRef choice = LLVMBuildSwitch(builder, lanes, partial, 2);
  LLVMAddCase(choice, LLVMConstAllOnes(bits), full);
  LLVMAddCase(choice, LLVMConstNull(bits), after);
  LLVMInstructionEraseFromParent(branch);
}

void cpu_opt_masked_stores(Unit *unit) {
  Values stores = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_intrinsic(instruction, "llvm.masked.store.")) {
        PUSH(stores, instruction);
      }
    }
  }
  FOR_EACH (store, stores) {
    add_fast_paths(*store);
  }
}
