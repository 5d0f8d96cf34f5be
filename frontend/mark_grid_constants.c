// Clang marks a `__grid_constant__` parameter with a call. This makes an attribute of that.
#include "frontend/passes.h"

static bool is_grid_constant_mark(LLVMValueRef instruction) {
  if (!calls_intrinsic(instruction, "llvm.var.annotation")) {
    return false;
  }
  size_t length = 0;
  LLVMValueRef text = LLVMGetInitializer(LLVMGetOperand(instruction, 1));
  return LLVMIsAConstantDataArray(text) &&
         equal(LLVMGetAsString(text, &length), GRID_CONSTANT_MARK);
}

// It means nothing for a number or a pointer, which Clang has copied to the stack.
void mark_grid_constants(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values marks = find_instructions(function, is_grid_constant_mark);
    FOR_EACH (mark, marks) {
      for (unsigned i = 0; is_kernel(function) && i < LLVMCountParams(function); i++) {
        if (LLVMGetParam(function, i) == LLVMGetOperand(*mark, 0)) {
          add_parameter_attribute(function, i, GRID_CONSTANT_ATTRIBUTE);
        }
      }
      LLVMInstructionEraseFromParent(*mark);
    }
  }
}
