// What 16-bit floating point needs on a processor that has few instructions for it, or none.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"

// LLVM would compute in float, and so round twice.
static void lower_fma(LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call);
  bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
  LLVMTypeRef parameters[] = {scalar, scalar, scalar};
  LLVMValueRef fma = declare_function(
      LLVMGetGlobalParent(function_of(call)),
      LLVMGetTypeKind(scalar) == LLVMHalfTypeKind ? "gpucc_cpu_fma_half" : "gpucc_cpu_fma_bfloat16",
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

// The code generator's calls do not exist yet, so the helpers are asked for by name, and exported
// to keep the optimiser from dropping them.
static void link_helpers(Unit *unit) {
  static const char *const HELPERS[] = {"__extendhfsf2", "__truncsfhf2", "__truncdfhf2",
                                        "__truncsfbf2", "__truncdfbf2"};
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    declare_function(unit->module, HELPERS[i], function_type("v", ""));
  }
  link_library(unit, "cpu-half");
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, HELPERS[i]), LLVMExternalLinkage);
  }
}

void cpu_support_half(Unit *unit) {
  bool is_used = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      bool is_narrow = involves_type(instruction, is_16_bit_float);
      is_used |= is_narrow;
      if (is_narrow && calls_intrinsic(instruction, "llvm.fma.")) {
        lower_fma(instruction);
      }
    }
  }
  if (is_used) {
    link_helpers(unit);
  }
}
