// LLVM's strength reduction does not see that `x[start + i]` moves by a constant step, because it
// forgets that the sum cannot overflow. It then extends the index anew in each iteration, and ptxas
// does not unroll the loop. `(x + start)[i]` suits both.
#include "codegen/ptx/passes.h"
#include "ir/counters.h"
#include "ir/emit.h"

static bool keeps_sign(Value extension) {
  return LLVMIsASExtInst(extension) || (LLVMIsAZExtInst(extension) && LLVMGetNNeg(extension));
}

// Gives the counter that an index adds to fixed terms without overflow, or null.
static Value find_counter(const LoopBody *body, Value index, Values *terms) {
  while (index && is_addition(index) && LLVMGetNSW(index)) {
    Value term = NULL;
    index = varying_operand(body, index, &term);
    PUSH(*terms, term);
  }
  Value step = index ? step_of(body, index) : NULL;
  return step && LLVMIsAConstant(step) ? index : NULL;
}

// The parts need not be within the array, so they do not say that they are.
static Value emit_element(Value model, Value base, Value index) {
  Value wide = emit_resize(index, integer_type(WORD_BITS), true);
  return LLVMBuildGEP2(the_builder(), LLVMGetGEPSourceElementType(model), base, &wide, 1, "");
}

static void split_address(const LoopBody *body, Value address) {
  Value base = NULL;
  Value index = varying_operand(body, address, &base);
  if (!index || !keeps_sign(index) || bits_of(index) != WORD_BITS) {
    return;
  }
  Values terms = {0};
  Value counter = find_counter(body, LLVMGetOperand(index, 0), &terms);
  if (!counter || terms.count == 0) {
    return;
  }
  build_before(LLVMGetBasicBlockTerminator(body->loop->preheader));
  FOR_EACH (term, terms) {
    base = emit_element(address, base, *term);
  }
  build_before(address);
  replace_instruction(address, emit_element(address, base, counter));
}

static void split_addresses_in(const InnerLoop *loop) {
  LoopBody body = body_of(loop);
  for (size_t i = 0; loop->preheader && i < loop->block_count; i++) {
    FOR_EACH_IN_BLOCK (instruction, loop->blocks[i]) {
      if (LLVMIsAGetElementPtrInst(instruction) && is_pointer(instruction)) {
        split_address(&body, instruction);
      }
    }
  }
}

void ptx_split_addresses(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function)) {
      llvm_visit_inner_loops(function, split_addresses_in);
    }
  }
}
