// SPIR-V allows or forbids contraction for a whole kernel, and `__fmul_rn` and the maths library
// need it forbidden. Metal has no documented rule. So this pass fuses what may be fused.
#include "codegen/handover.h"
#include "ir/emit.h"

static bool may_fuse(Value value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode &&
         (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract) &&
         !involves_type(value, is_16_bit_float);
}

static Value negated_if(bool condition, Value value) {
  return condition ? LLVMBuildFNeg(the_builder(), value, "") : value;
}

static void fuse(Value sum, bool is_difference) {
  for (unsigned side = 0; side < 2; side++) {
    Value product = LLVMGetOperand(sum, side);
    if (may_fuse(product, LLVMFMul) && only_user(product)) {
      build_before(sum);
      Value factor = negated_if(is_difference && side == 1, LLVMGetOperand(product, 0));
      Value addend = negated_if(is_difference && side == 0, LLVMGetOperand(sum, 1 - side));
      replace_instruction(sum, EMIT_INTRINSIC("fma", factor, LLVMGetOperand(product, 1), addend));
      LLVMInstructionEraseFromParent(product);
      return;
    }
  }
}

static bool is_sum(Value instruction) {
  return may_fuse(instruction, LLVMFAdd) || may_fuse(instruction, LLVMFSub);
}

void fuse_arithmetic(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values sums = find_instructions(function, is_sum);
    FOR_EACH (sum, sums) {
      fuse(*sum, LLVMGetInstructionOpcode(*sum) == LLVMFSub);
    }
  }
}
