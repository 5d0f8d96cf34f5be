// What changes in an innermost loop, and what does not.
#ifndef IR_COUNTERS_H
#define IR_COUNTERS_H

#include "ir/llvm.h"
#include "ir/loops.h"
#include "support/map.h"

// The rest of this file needs a loop that has a preheader.
typedef struct {
  const InnerLoop *loop;
  Map places; // of the loop's blocks, counting from 1
  LLVMBasicBlockRef header, latch;
} LoopBody;

LoopBody body_of(const InnerLoop *loop);

bool is_inside(const LoopBody *body, LLVMValueRef value);
bool is_addition(LLVMValueRef value);
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);

// For an instruction of the loop with two operands, of which one is from outside: gives the other,
// and puts that one in `fixed`. Null for any other value.
LLVMValueRef varying_operand(const LoopBody *body, LLVMValueRef instruction, LLVMValueRef *fixed);

// What each iteration adds to a counter, which may be a pointer. Null for any other value.
LLVMValueRef step_of(const LoopBody *body, LLVMValueRef value);

#endif
