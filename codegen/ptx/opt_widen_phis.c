// LLVM narrows a sum of bytes to 16 bits where it can, but a GPU's registers have 32. ptxas then
// spends an instruction to keep the other half whenever it sets such a value under a condition.
//
// A wide value here has the narrow one in its low bits, and anything in the others.
#include "codegen/ptx/passes.h"
#include "ir/emit.h"

enum { REGISTER_BITS = 32 };

static bool is_narrow_phi(Value instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  return LLVMIsAPHINode(instruction) && (type == integer_type(8) || type == integer_type(16));
}

// The low bits of these depend only on those of their operands.
static bool ignores_high_bits(LLVMOpcode opcode) {
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd ||
         opcode == LLVMOr || opcode == LLVMXor;
}

static Value widen(Value value, Value place);

static Value build_wide_form(Value instruction) {
  unsigned first = LLVMIsASelectInst(instruction) ? 1 : 0;
  Value x = widen(LLVMGetOperand(instruction, first), instruction);
  Value y = widen(LLVMGetOperand(instruction, first + 1), instruction);
  build_before(instruction);
  return first == 1 ? emit_select(LLVMGetOperand(instruction, 0), x, y)
                    : emit_binary(LLVMGetInstructionOpcode(instruction), x, y);
}

// What is widened gives way to a truncation, which later calls look through.
static Value widen(Value value, Value place) {
  LLVMTypeRef wide_type = integer_type(REGISTER_BITS);
  if (LLVMIsATruncInst(value) && LLVMTypeOf(LLVMGetOperand(value, 0)) == wide_type) {
    return LLVMGetOperand(value, 0);
  }
  if (!LLVMIsAInstruction(value) ||
      !(LLVMIsASelectInst(value) || ignores_high_bits(LLVMGetInstructionOpcode(value)))) {
    build_before(place);
    return emit_resize(value, wide_type, false);
  }
  Value wide = build_wide_form(value);
  replace_instruction(value, emit_resize(wide, LLVMTypeOf(value), false));
  return wide;
}

// A switch may lead to one block in several ways, which must all bring the same value.
static Value widen_incoming(Value narrow, Value wide, unsigned way) {
  LLVMBasicBlockRef from = LLVMGetIncomingBlock(narrow, way);
  for (unsigned earlier = 0; earlier < way; earlier++) {
    if (LLVMGetIncomingBlock(wide, earlier) == from) {
      return LLVMGetIncomingValue(wide, earlier);
    }
  }
  return widen(LLVMGetIncomingValue(narrow, way), LLVMGetBasicBlockTerminator(from));
}

static void widen_phis_in(Value function) {
  Values narrow = find_instructions(function, is_narrow_phi);
  Value *wide = NEW(Value, narrow.count);
  for (size_t i = 0; i < narrow.count; i++) {
    Value phi = narrow.items[i];
    wide[i] = LLVMBuildPhi(build_before(phi), integer_type(REGISTER_BITS), name_of(phi));
    build_before(first_after_phis(phi));
    LLVMReplaceAllUsesWith(phi, emit_resize(wide[i], LLVMTypeOf(phi), false));
  }
  for (size_t i = 0; i < narrow.count; i++) {
    for (unsigned way = 0; way < LLVMCountIncoming(narrow.items[i]); way++) {
      Value value = widen_incoming(narrow.items[i], wide[i], way);
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(narrow.items[i], way);
      LLVMAddIncoming(wide[i], &value, &from, 1);
    }
    LLVMInstructionEraseFromParent(narrow.items[i]);
  }
}

void ptx_widen_phis(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    widen_phis_in(function);
  }
}
