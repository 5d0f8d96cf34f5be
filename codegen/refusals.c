// What several back ends cannot run.
#include "codegen/machine.h"

// An empty statement with no operands only restrains the optimiser, and means the same everywhere.
static bool is_compiler_barrier(LLVMValueRef call) {
  size_t length = 0;
  LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  return length == 0 && LLVMGetNumArgOperands(call) == 0 &&
         LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind;
}

Refusal refuse_inline_assembly(const Target *target, LLVMValueRef instruction) {
  (void)target;
  if (is_inline_assembly(instruction) && !is_compiler_barrier(instruction)) {
    return (Refusal){.reason =
                         "inline assembly is for PTX only; put it under #ifdef __GPUCC_PTX__"};
  }
  return (Refusal){0};
}

bool reads_clock(LLVMValueRef instruction) {
  return calls_intrinsic(instruction, "llvm.readcyclecounter") ||
         calls_intrinsic(instruction, "llvm.readsteadycounter");
}
