// LLVM's inference of address spaces takes a pointer that is shared or null to be shared, and
// converts null too. But on NVIDIA's GPUs only global memory has a null that converts back.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

// LLVM infers no space, or the global one, for what is derived from it.
static bool keeps_null(LLVMValueRef origin) {
  if (LLVMIsAArgument(origin)) {
    LLVMValueRef function = LLVMGetParamParent(origin);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
      if (LLVMGetParam(function, i) == origin && by_value_type(function, i)) {
        return false;
      }
    }
  }
  return !is_stack_object(origin) && LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) <= SPACE_GLOBAL;
}

static bool is_generic(LLVMValueRef value) {
  return LLVMTypeOf(value) == pointer_type();
}

static bool meets_other_space(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (is_generic(operand) && !all_origins_are(operand, keeps_null)) {
      return true;
    }
  }
  return false;
}

static void hide_operand(LLVMValueRef instruction, LLVMValueRef number) {
  LLVMValueRef hidden = build_assembly(after_stack_objects(function_of(instruction)),
                                       function_type("p", "p"), "mov.b64 $0, $1;", "=l,l", &number);
  llvm_mark_call_pure(hidden);
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    if (LLVMGetOperand(instruction, i) == number) {
      LLVMSetOperand(instruction, i, hidden);
    }
  }
}

static bool joins_pointers(LLVMValueRef instruction) {
  return LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction) ||
         LLVMIsAICmpInst(instruction);
}

void ptx_hide_null(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values joins = find_instructions(function, joins_pointers);
    FOR_EACH (join, joins) {
      for (unsigned i = 0; i < operand_count(*join); i++) {
        LLVMValueRef operand = LLVMGetOperand(*join, i);
        if (is_generic(operand) && LLVMIsAConstant(operand) &&
            all_origins_are(operand, is_absolute_address) && meets_other_space(*join)) {
          hide_operand(*join, operand);
        }
      }
    }
  }
}
