// Divides integers of over 64 bits by shifting and subtracting.
#include "ir/basic/passes.h"
#include "ir/rewriting.h"

static bool is_wide_division(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
         bits_of(instruction) > WORD_BITS;
}

void lower_wide_division(Unit *unit) {
  bool has_changed = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (is_wide_division(instruction)) {
        llvm_expand_division(instruction);
        has_changed = true;
      }
    }
  }
  // LLVM's loop freezes the operands and counts their leading zeros.
  if (has_changed) {
    lower_constants(unit);
    lower_integer_intrinsics(unit);
  }
}
