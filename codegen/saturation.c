// A GPU's conversions to integers saturate by themselves, which LLVM does not know.
#include "codegen/machine.h"

enum { NARROWEST_BITS = 32 };

void lower_saturation(Unit *unit, unsigned widest_bits) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = LLVMTypeOf(instruction);
      if (converts_to_integer(instruction) && LLVMIsACallInst(instruction) &&
          !LLVMIsAConstant(LLVMGetOperand(instruction, 0)) &&
          (type == integer_type(NARROWEST_BITS) || type == integer_type(widest_bits))) {
        replace_instruction(instruction, build_plain_conversion(instruction));
      }
    }
  }
}
