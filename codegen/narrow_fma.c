// Where a target has no fused multiply-add for a 16-bit float, LLVM computes it in float, and so
// rounds twice. This calls a function of the back end's instead, for each element.
#include "codegen/machine.h"

static void lower_fma(LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call);
  bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
  LLVMTypeRef parameters[] = {scalar, scalar, scalar};
  LLVMValueRef fma = declare_function(
      LLVMGetGlobalParent(function_of(call)),
      LLVMGetTypeKind(scalar) == LLVMHalfTypeKind ? "gpucc_fma_half" : "gpucc_fma_bfloat16",
      LLVMFunctionType(scalar, parameters, LENGTH(parameters), false));
  LLVMBuilderRef builder = build_before(call);
  LLVMValueRef result = LLVMGetPoison(type);
  for (unsigned element = 0; element < (is_vector ? LLVMGetVectorSize(type) : 1); element++) {
    LLVMValueRef index = constant_i32(element);
    LLVMValueRef operands[LENGTH(parameters)];
    for (unsigned i = 0; i < LENGTH(operands); i++) {
      LLVMValueRef operand = LLVMGetOperand(call, i);
      operands[i] = is_vector ? LLVMBuildExtractElement(builder, operand, index, "") : operand;
    }
    LLVMValueRef value = build_call(builder, fma, operands);
    result = is_vector ? LLVMBuildInsertElement(builder, result, value, index, "") : value;
  }
  replace_instruction(call, result);
}

bool lower_narrow_fma(Unit *unit, bool (*is_lacking)(LLVMTypeRef type)) {
  bool is_used = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_intrinsic(instruction, "llvm.fma.") && involves_type(instruction, is_lacking)) {
        lower_fma(instruction);
        is_used = true;
      }
    }
  }
  return is_used;
}
