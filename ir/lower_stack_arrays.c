// In C, `const int n = 32; float a[n];` is an array of run-time size, which Clang makes where it is
// declared. Once the size is known to be constant, it can be made in the entry block like any
// other. Arrays whose size is still unknown are left for the front end to refuse.
#include "ir/passes.h"

// Far over any limit on stack size, yet small enough that sizes cannot overflow.
static const uint64_t MAX_ELEMENTS = UINT32_MAX;

static void hoist(LLVMValueRef array, LLVMValueRef function) {
  uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(array, 0));
  LLVMTypeRef type = LLVMGetAllocatedType(array);
  if (count == 1 && LLVMGetInstructionParent(array) == LLVMGetEntryBasicBlock(function)) {
    return;
  }
  type = count == 1 ? type : LLVMArrayType2(type, count < MAX_ELEMENTS ? count : MAX_ELEMENTS);
  LLVMValueRef fixed =
      LLVMBuildAlloca(build_before(first_instruction(function)), type, name_of(array));
  LLVMSetAlignment(fixed, LLVMGetAlignment(array));
  replace_instruction(array, fixed);
}

static void drop_stack_marks(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (calls_intrinsic(instruction, "llvm.stacksave")) {
      replace_instruction(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
    } else if (calls_intrinsic(instruction, "llvm.stackrestore")) {
      LLVMInstructionEraseFromParent(instruction);
    }
  }
}

void lower_stack_arrays(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    bool all_are_fixed = true;
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (!LLVMIsAAllocaInst(instruction)) {
        continue;
      }
      if (LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
        hoist(instruction, function);
      } else {
        all_are_fixed = false;
      }
    }
    if (all_are_fixed) {
      drop_stack_marks(function);
    }
  }
}
