// LLVM cannot see that an operand of assembly may have an offset, so it would give each address of
// ldmatrix and cp.async a register and a sum of its own. Here, those of a block that differ by a
// constant share a base.
#include "codegen/ptx/device/tiles/ampere.h"
#include "codegen/ptx/passes.h"
#include "ir/counters.h"
#include "ir/emit.h"
#include "ir/polynomial.h"

typedef struct {
  Polynomial polynomial;
  Value address;
} Base;

typedef ARRAY(Base) Bases;

static Value emit_address(Algebra *algebra, Bases *bases, Value pointer, Value user) {
  Polynomial polynomial = polynomial_of(algebra, pointer);
  build_before(user);
  FOR_EACH (base, *bases) {
    if (have_same_terms(&base->polynomial, &polynomial)) {
      int64_t distance = (int32_t)(polynomial.constant - base->polynomial.constant);
      return emit_with_constant(LLVMAdd, base->address, distance);
    }
  }
  Value shared = emit_cast(LLVMAddrSpaceCast, pointer, pointer_type_in(SPACE_SHARED));
  Value address = ptx_hide_integer(emit_cast(LLVMPtrToInt, shared, integer_type(32)), user);
  PUSH(*bases, (Base){polynomial, address});
  return address;
}

static bool is_shared_address(Value value) {
  return LLVMIsAInstruction(value) && calls_function(value, SHARED_ADDRESS_SYMBOL);
}

static bool is_counter(Value phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    Value next = LLVMGetIncomingValue(phi, i);
    if (is_addition(next) && LLVMGetOperand(next, 0) == phi) {
      return true;
    }
  }
  return false;
}

// A loop around tiles has few registers to spare. Strength reduction would give it a counter for
// each address, and turn `step % STAGES` into a division of 64 bits.
static void hide_counters(LLVMBasicBlockRef block) {
  FOR_EACH_IN_BLOCK (phi, block) {
    Value hidden =
        LLVMIsAPHINode(phi) && is_counter(phi) ? ptx_hide_integer(phi, first_after_phis(phi)) : phi;
    if (hidden != phi) {
      LLVMReplaceAllUsesWith(phi, hidden);
      LLVMSetOperand(hidden, 0, phi);
    }
  }
}

// LLVM may have moved a call far from the assembly, or led it through a phi.
static void lower_addresses_in(Value function) {
  Algebra algebra = {.function = function};
  ARRAY(LLVMBasicBlockRef) addressing = {0};
  FOR_EACH_BLOCK (block, function) {
    Bases bases = {0};
    FOR_EACH_IN_BLOCK (user, block) {
      for (unsigned i = 0; is_inline_assembly(user) && i < LLVMGetNumArgOperands(user); i++) {
        Value call = LLVMGetOperand(user, i);
        if (is_shared_address(call)) {
          LLVMSetOperand(user, i, emit_address(&algebra, &bases, LLVMGetOperand(call, 0), user));
        }
      }
    }
    if (bases.count > 0) {
      PUSH(addressing, block);
    }
  }
  Values calls = find_instructions(function, is_shared_address);
  FOR_EACH (call, calls) {
    if (LLVMGetFirstUse(*call)) {
      LLVMReplaceAllUsesWith(*call,
                             emit_address(&algebra, &(Bases){0}, LLVMGetOperand(*call, 0), *call));
    }
    LLVMInstructionEraseFromParent(*call);
  }
  FOR_EACH (block, addressing) {
    hide_counters(*block);
  }
}

void ptx_lower_shared_addresses(Unit *unit) {
  if (!LLVMGetNamedFunction(unit->module, SHARED_ADDRESS_SYMBOL)) {
    return;
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    lower_addresses_in(function);
  }
  run_llvm_pipeline(unit, "function(dce),globaldce");
}
