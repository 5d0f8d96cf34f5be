// LLVM's strength reduction does not see that `x[start + i]` moves by a constant step, because it
// forgets that the sum cannot overflow. It then extends the index anew in each iteration, and ptxas
// does not unroll the loop. `(x + start)[i]` suits both.
#include "codegen/ptx/passes.h"
#include "ir/counters.h"
#include "ir/emit.h"

// Each takes two registers, where its index took one.
enum { MAX_POINTERS = 3 };

// `whole` is `&base[terms + counter]`.
typedef struct {
  Value whole, base, counter;
  Values terms;
} Address;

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

// The counter is null unless the address has the form.
static Address take_apart(const LoopBody *body, Value instruction) {
  Address address = {.whole = instruction};
  bool is_address = LLVMIsAGetElementPtrInst(instruction) && is_pointer(instruction);
  Value index = is_address ? varying_operand(body, instruction, &address.base) : NULL;
  if (index && keeps_sign(index) && bits_of(index) == WORD_BITS) {
    address.counter = find_counter(body, LLVMGetOperand(index, 0), &address.terms);
  }
  return address;
}

static void split_address(const Address *address, LLVMBasicBlockRef preheader) {
  Value base = address->base;
  build_before(LLVMGetBasicBlockTerminator(preheader));
  FOR_EACH (term, address->terms) {
    base = emit_element(address->whole, base, *term);
  }
  build_before(address->whole);
  replace_instruction(address->whole, emit_element(address->whole, base, address->counter));
}

static void split_addresses_in(const InnerLoop *loop) {
  LoopBody body = body_of(loop);
  ARRAY(Address) addresses = {0};
  for (size_t i = 0; loop->preheader && i < loop->block_count; i++) {
    FOR_EACH_IN_BLOCK (instruction, loop->blocks[i]) {
      Address address = take_apart(&body, instruction);
      if (address.counter && address.terms.count > 0) {
        PUSH(addresses, address);
      }
    }
  }
  if (addresses.count <= MAX_POINTERS) {
    FOR_EACH (address, addresses) {
      split_address(address, loop->preheader);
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
