// To Clang, `pair.x` is part of a vector, so it loads the whole pair, and to assign stores it all
// back. In CUDA a half2 is a struct, and two threads may each write one element.
#include "frontend/passes.h"
#include "ir/bridge.h"

enum { ELEMENT_BYTES = 2 };

// Gives an access the address and the alignment of one element of what `whole` accesses.
static void narrow_access(LLVMValueRef access, LLVMValueRef whole, uint64_t element) {
  LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                 build_byte_offset(build_before(access), LLVMGetOperand(whole, 0),
                                   constant_i64(element * ELEMENT_BYTES)));
  LLVMSetAlignment(access, element == 0 || LLVMGetAlignment(whole) < ELEMENT_BYTES
                               ? LLVMGetAlignment(whole)
                               : ELEMENT_BYTES);
  LLVMSetVolatile(access, LLVMGetVolatile(whole));
}

static void split_access(LLVMValueRef load, LLVMValueRef user) {
  LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(user, operand_count(user) - 1));
  LLVMValueRef address = LLVMGetOperand(load, 0);
  LLVMValueRef store = only_user(user);
  LLVMValueRef access = NULL;
  if (index && LLVMIsAExtractElementInst(user)) {
    access = LLVMBuildLoad2(build_before(load), LLVMTypeOf(user), address, "");
    LLVMReplaceAllUsesWith(user, access);
  } else if (index && LLVMIsAInsertElementInst(user) && LLVMIsAStoreInst(store) &&
             LLVMGetOperand(store, 1) == address && LLVMGetNextInstruction(user) == store) {
    access = LLVMBuildStore(build_before(store), LLVMGetOperand(user, 1), address);
    LLVMInstructionEraseFromParent(store);
  } else {
    return;
  }
  narrow_access(access, load, LLVMConstIntGetZExtValue(index));
  LLVMInstructionEraseFromParent(user);
  LLVMInstructionEraseFromParent(load);
}

static bool is_pair(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind && is_16_bit_float(LLVMGetElementType(type));
}

void split_pair_accesses(Unit *unit) {
  Values loads = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (LLVMIsALoadInst(instruction) && is_pair(LLVMTypeOf(instruction)) &&
          !llvm_is_atomic(instruction) && !LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0)) &&
          only_user(instruction) && only_user(instruction) == LLVMGetNextInstruction(instruction)) {
        PUSH(loads, instruction);
      }
    }
  }
  FOR_EACH (load, loads) {
    split_access(*load, only_user(*load));
  }
}
