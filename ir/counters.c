// What changes in an innermost loop, and what does not.
#include "ir/counters.h"

LoopBody body_of(const InnerLoop *loop) {
  LoopBody body = {
      .loop = loop, .header = loop->blocks[0], .latch = loop->blocks[loop->block_count - 1]};
  for (size_t i = 0; i < loop->block_count; i++) {
    map_set(&body.places, loop->blocks[i], i + 1);
  }
  return body;
}

bool is_inside(const LoopBody *body, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && map_has(&body->places, LLVMGetInstructionParent(value));
}

bool is_addition(LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMAdd;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
  unsigned i = 0;
  while (LLVMGetIncomingBlock(phi, i) != block) {
    i++;
  }
  return LLVMGetIncomingValue(phi, i);
}

LLVMValueRef varying_operand(const LoopBody *body, LLVMValueRef instruction, LLVMValueRef *fixed) {
  if (!is_inside(body, instruction) || operand_count(instruction) != 2) {
    return NULL;
  }
  LLVMValueRef first = LLVMGetOperand(instruction, 0);
  LLVMValueRef second = LLVMGetOperand(instruction, 1);
  if (is_inside(body, first) == is_inside(body, second)) {
    return NULL;
  }
  *fixed = is_inside(body, first) ? second : first;
  return is_inside(body, first) ? first : second;
}

LLVMValueRef step_of(const LoopBody *body, LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != body->header) {
    return NULL;
  }
  LLVMValueRef next = incoming_from(value, body->latch);
  LLVMValueRef step = NULL;
  bool advances = is_addition(next) || LLVMIsAGetElementPtrInst(next);
  return advances && varying_operand(body, next, &step) == value ? step : NULL;
}
