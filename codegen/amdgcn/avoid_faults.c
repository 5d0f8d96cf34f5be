// Steers round faults in LLVM's code generator, with statements of inline assembly that are empty.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"

// The operand comes back as it is, in a vector register.
#define COPY_CONSTRAINTS "=v,0"

// It fails on an arithmetic fence around a value that all lanes share.
static void replace_fence(LLVMValueRef call) {
  LLVMValueRef value = LLVMGetOperand(call, 0);
  replace_instruction(
      call, build_assembly(call, LLVMGetCalledFunctionType(call), "", COPY_CONSTRAINTS, &value));
}

// On gfx11 a trap is a sequence of blocks. If it is the last of its own block, LLVM goes on from
// the end of the function, and leaves pseudo-instructions in the blocks between.
static void follow_trap(LLVMValueRef call) {
  build_assembly(LLVMGetNextInstruction(call), function_type("v", ""), "", "", NULL);
}

void amdgcn_avoid_faults(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_intrinsic(instruction, "llvm.arithmetic.fence.")) {
        replace_fence(instruction);
      } else if (calls_function(instruction, "llvm.trap")) {
        follow_trap(instruction);
      } else {
        hide_small_variable(instruction, "", COPY_CONSTRAINTS);
      }
    }
  }
}
