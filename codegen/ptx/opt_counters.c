// LLVM's strength reduction ends a loop by whatever it has at hand. In a loop over bytes that is a
// 64-bit offset, and ptxas then does not unroll the loop. Where an index ends the loop, it counts
// down in the bound's own register, and ptxas then keeps a copy for each other use of the bound.
// Such loops get a counter of their own.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"
#include "ir/counters.h"
#include "ir/emit.h"
#include "ir/pointers.h"

Value ptx_hide_integer(Value integer, Value place) {
  Value hidden = NULL;
  if (LLVMTypeOf(integer) == integer_type(32)) {
    hidden = build_assembly(place, function_type("i", "i"), "mov.b32 $0, $1;", "=r,r", &integer);
  } else if (LLVMTypeOf(integer) == integer_type(WORD_BITS)) {
    hidden = build_assembly(place, function_type("l", "l"), "mov.b64 $0, $1;", "=l,l", &integer);
  } else {
    return integer;
  }
  llvm_mark_call_pure(hidden);
  return hidden;
}

static bool accesses_bytes(const InnerLoop *loop) {
  for (size_t i = 0; i < loop->block_count; i++) {
    FOR_EACH_IN_BLOCK (instruction, loop->blocks[i]) {
      if (accessed_address(instruction) && llvm_accessed_bytes(instruction) == 1) {
        return true;
      }
    }
  }
  return false;
}

static bool counts_from_zero(const LoopBody *body, Value counter, Value next) {
  Value step = step_of(body, counter);
  return step && LLVMIsAConstantInt(step) && incoming_from(counter, body->latch) == next &&
         LLVMIsNull(incoming_from(counter, body->loop->preheader));
}

static void count_down(const InnerLoop *loop) {
  LoopBody body = body_of(loop);
  Value branch = LLVMGetBasicBlockTerminator(body.latch);
  Value test = loop->exit && LLVMIsABranchInst(branch) ? LLVMGetCondition(branch) : NULL;
  if (!test || !LLVMIsAICmpInst(test) ||
      (LLVMGetICmpPredicate(test) != LLVMIntEQ && LLVMGetICmpPredicate(test) != LLVMIntNE)) {
    return;
  }
  Value bound = NULL;
  Value step = NULL;
  Value next = varying_operand(&body, test, &bound);
  Value counter = next && is_addition(next) ? varying_operand(&body, next, &step) : NULL;
  if (!counter || LLVMIsAConstant(bound) || !counts_from_zero(&body, counter, next) ||
      (only_user(counter) && !accesses_bytes(loop))) {
    return;
  }
  Value start = ptx_hide_integer(bound, LLVMGetBasicBlockTerminator(loop->preheader));
  Value left = LLVMBuildPhi(build_before(counter), LLVMTypeOf(counter), "left");
  Value hidden = ptx_hide_integer(left, test);
  build_before(test);
  Value fewer = emit_binary(LLVMSub, hidden, step);
  LLVMAddIncoming(left, (Value[]){start, fewer}, (LLVMBasicBlockRef[]){loop->preheader, body.latch},
                  2);
  LLVMSetOperand(test, 0, fewer);
  LLVMSetOperand(test, 1, integer_like(fewer, 0));
}

void ptx_count_down(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function)) {
      llvm_visit_inner_loops(function, count_down);
    }
  }
}
