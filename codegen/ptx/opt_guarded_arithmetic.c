// LLVM takes a square root or a division to be cheap and harmless, and lifts it out of a guard such
// as `if (d > 0)`. On a GPU the exact ones are subroutines, and slowest for just the operands that
// the guard keeps out. While LLVM optimises they are calls, which it may merge but not speculate.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"

#define HIDDEN_DIVISION "gpucc.hidden.divide."
#define HIDDEN_ROOT "gpucc.hidden.sqrt."

static void hide(LLVMValueRef instruction, const char *prefix, unsigned arity) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if ((kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
      (LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc)) {
    return;
  }
  LLVMTypeRef parameters[] = {type, type};
  LLVMValueRef function =
      declare_function(LLVMGetGlobalParent(function_of(instruction)),
                       format("%s%s", prefix, kind == LLVMFloatTypeKind ? "f32" : "f64"),
                       LLVMFunctionType(type, parameters, arity, false));
  llvm_mark_pure(function);
  add_attribute(function, "nounwind");
  remove_attribute(function, "speculatable");
  LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)};
  replace_instruction(instruction, build_call(build_before(instruction), function, operands));
}

void ptx_hide_slow_arithmetic(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_intrinsic(instruction, "llvm.sqrt.")) {
        hide(instruction, HIDDEN_ROOT, 1);
      } else if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
                 !LLVMIsAConstant(LLVMGetOperand(instruction, 1))) {
        hide(instruction, HIDDEN_DIVISION, 2);
      }
    }
  }
}

void ptx_reveal_slow_arithmetic(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    const char *root_type = after_prefix(name_of(function), HIDDEN_ROOT);
    if (root_type) {
      LLVMReplaceAllUsesWith(function,
                             declare_function(unit->module, format("llvm.sqrt.%s", root_type),
                                              LLVMGlobalGetValueType(function)));
      LLVMDeleteFunction(function);
    } else if (starts_with(name_of(function), HIDDEN_DIVISION)) {
      FOR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        replace_instruction(call, LLVMBuildFDiv(build_before(call), LLVMGetOperand(call, 0),
                                                LLVMGetOperand(call, 1), ""));
      }
      LLVMDeleteFunction(function);
    }
  }
}
