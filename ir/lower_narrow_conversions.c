// nvcc converts a float to a `char` or `short` through 32 bits, and programs count on the result
// wrapping round. To LLVM a value out of range is poison, and on PTX 300.0f gives a `char` of 300.
#include "ir/passes.h"

enum { WIDE_BITS = 32 };

static void convert_in_two_steps(LLVMValueRef conversion) {
  LLVMBuilderRef builder = build_before(conversion);
  LLVMValueRef wide = LLVMBuildCast(builder, LLVMGetInstructionOpcode(conversion),
                                    LLVMGetOperand(conversion, 0), integer_type(WIDE_BITS), "");
  replace_instruction(conversion, LLVMBuildTrunc(builder, wide, LLVMTypeOf(conversion), ""));
}

void lower_narrow_conversions(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = LLVMTypeOf(instruction);
      if ((LLVMIsAFPToSIInst(instruction) || LLVMIsAFPToUIInst(instruction)) &&
          LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < WIDE_BITS) {
        convert_in_two_steps(instruction);
      }
    }
  }
}
