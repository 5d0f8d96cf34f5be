// Decides which multiplications are fused with additions. SPIR-V allows or forbids that for a whole
// kernel, and `__fmul_rn` and the maths library need it forbidden. Metal has no documented rule.
// The other targets' choices depend on how the code has been optimised.
#include "ir/emit.h"
#include "ir/modules.h"
#include "ir/passes.h"

static bool may_fuse(Value value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode &&
         (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
}

static bool is_sum(Value instruction) {
  return may_fuse(instruction, LLVMFAdd) || may_fuse(instruction, LLVMFSub);
}

static bool is_negation(Value value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMFNeg;
}

static bool has_fma(Fusion fusion, Value sum) {
  if (involves_type(sum, is_bfloat16_type)) {
    return fusion >= FUSES_BFLOAT16_TOO;
  }
  return fusion >= (involves_type(sum, is_16_bit_float) ? FUSES_HALF_TOO : FUSES_FLOAT_AND_DOUBLE);
}

// A product that is needed for something else stays as it is, so that both uses see one value.
static bool is_only_summed(Value product) {
  FOR_EACH_USE (use, product) {
    Value user = LLVMGetUser(use);
    if (is_negation(user) ? !is_only_summed(user) : !is_sum(user)) {
      return false;
    }
  }
  return true;
}

static Value negated_if(bool condition, Value value) {
  return condition ? LLVMBuildFNeg(the_builder(), value, "") : value;
}

static void erase_if_unused(Value instruction) {
  if (!LLVMGetFirstUse(instruction)) {
    Value operand = is_negation(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    LLVMInstructionEraseFromParent(instruction);
    if (operand) {
      erase_if_unused(operand);
    }
  }
}

static void fuse(Value sum, bool keeps_product) {
  bool is_difference = LLVMGetInstructionOpcode(sum) == LLVMFSub;
  for (unsigned side = 0; side < 2; side++) {
    Value term = LLVMGetOperand(sum, side);
    Value product = is_negation(term) ? LLVMGetOperand(term, 0) : term;
    if (may_fuse(product, LLVMFMul) && is_only_summed(product)) {
      build_before(sum);
      bool is_negated = (is_difference && side == 1) != is_negation(term);
      Value factor = negated_if(is_negated, LLVMGetOperand(product, 0));
      Value addend = negated_if(is_difference && side == 0, LLVMGetOperand(sum, 1 - side));
      replace_instruction(sum, EMIT_INTRINSIC("fma", factor, LLVMGetOperand(product, 1), addend));
      if (!keeps_product) {
        erase_if_unused(term);
      }
      return;
    }
  }
}

static void fuse_in(const Unit *unit, Fusion fusion) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values sums = find_instructions(function, is_sum);
    FOR_EACH (sum, sums) {
      if (has_fma(fusion, *sum)) {
        fuse(*sum, shows_variables(unit->settings));
      }
    }
  }
}

void fuse_arithmetic(Unit *unit) {
  fuse_in(unit, FUSES_FLOAT_AND_DOUBLE);
}

void settle_arithmetic(Unit *unit, Fusion fusion) {
  if (unit->settings->fast_math) {
    return;
  }
  fuse_in(unit, fusion);
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (LLVMCanValueUseFastMathFlags(instruction)) {
        LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
        llvm_clear_fast_math_flags(instruction);
        LLVMSetFastMathFlags(instruction, flags & ~LLVMFastMathAllowContract);
      }
    }
  }
}
