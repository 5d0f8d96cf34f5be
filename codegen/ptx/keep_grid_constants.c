// Portable IR copies a struct argument to the stack if its address goes where it might be written.
// PTX can give a generic address of the argument itself, which is all that a tensor map may have.
#include "codegen/ptx/passes.h"
#include "ir/pointers.h"

static void use_in_place(LLVMValueRef kernel, unsigned index) {
  LLVMValueRef parameter = LLVMGetParam(kernel, index);
  LLVMValueRef write = only_user(parameter);
  LLVMValueRef copy = write && LLVMIsAMemCpyInst(write) ? LLVMGetOperand(write, 0) : NULL;
  if (!copy || !is_stack_object(copy) ||
      LLVMGetAllocatedType(copy) != by_value_type(kernel, index)) {
    return;
  }
  FOR_EACH_USE (use, copy) {
    if (calls_intrinsic(LLVMGetUser(use), "llvm.lifetime.")) {
      return; // It is the program's own variable.
    }
  }
  LLVMInstructionEraseFromParent(write);
  replace_instruction(copy, parameter);
  add_parameter_attribute(kernel, index, "readonly");
  add_parameter_attribute(kernel, index, "nvvm.grid_constant");
}

void ptx_keep_grid_constants(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    for (unsigned i = 0; is_kernel(function) && i < LLVMCountParams(function); i++) {
      if (remove_parameter_attribute(function, i, GRID_CONSTANT_ATTRIBUTE)) {
        use_in_place(function, i);
      }
    }
  }
}
