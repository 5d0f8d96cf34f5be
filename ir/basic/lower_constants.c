// Leaves only plain constants: an expression becomes instructions, and what is undefined becomes
// zero. A `freeze` then has nothing to do that another compiler could be told of.
#include "ir/basic/passes.h"
#include "ir/rewriting.h"

static Value lower_constant(Value constant, Value place);

static bool is_aggregate_of_parts(Value value) {
  return LLVMIsAConstantVector(value) || LLVMIsAConstantStruct(value) ||
         LLVMIsAConstantArray(value);
}

static Value lower_elements(Value aggregate, Value place) {
  Value result = aggregate;
  for (unsigned i = 0; i < operand_count(aggregate); i++) {
    if (lower_constant(LLVMGetOperand(aggregate, i), NULL) != LLVMGetOperand(aggregate, i)) {
      result = LLVMConstNull(LLVMTypeOf(aggregate));
    }
  }
  for (unsigned i = 0; place && result != aggregate && i < operand_count(aggregate); i++) {
    Value element = lower_constant(LLVMGetOperand(aggregate, i), place);
    LLVMBuilderRef builder = build_before(place);
    result = LLVMIsAConstantVector(aggregate)
                 ? LLVMBuildInsertElement(builder, result, element, constant_i32(i), "")
                 : LLVMBuildInsertValue(builder, result, element, i, "");
  }
  return result;
}

static void lower_operands(Value instruction);

// Without a place to build at, this tells only whether the constant would change.
static Value lower_constant(Value constant, Value place) {
  if (LLVMIsUndef(constant) || (LLVMIsAConstantExpr(constant) && !place)) {
    return LLVMConstNull(LLVMTypeOf(constant));
  }
  if (LLVMIsAConstantExpr(constant)) {
    Value instruction = llvm_build_expression(build_before(place), constant);
    lower_operands(instruction);
    return instruction;
  }
  return is_aggregate_of_parts(constant) ? lower_elements(constant, place) : constant;
}

// A block that leads to a phi twice must give it the same value both times.
static void lower_incoming(Value phi, unsigned index) {
  LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
  Value old = LLVMGetOperand(phi, index);
  Value lowered = lower_constant(old, LLVMGetBasicBlockTerminator(from));
  for (unsigned i = index; lowered != old && i < LLVMCountIncoming(phi); i++) {
    if (LLVMGetIncomingBlock(phi, i) == from) {
      LLVMSetOperand(phi, i, lowered);
    }
  }
}

static void lower_operands(Value instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    if (LLVMIsAPHINode(instruction)) {
      lower_incoming(instruction, i);
    } else if (LLVMIsAConstant(LLVMGetOperand(instruction, i))) {
      LLVMSetOperand(instruction, i, lower_constant(LLVMGetOperand(instruction, i), instruction));
    }
  }
}

void lower_constants(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      lower_operands(instruction);
      if (LLVMIsAFreezeInst(instruction)) {
        replace_instruction(instruction, LLVMGetOperand(instruction, 0));
      }
    }
  }
}
