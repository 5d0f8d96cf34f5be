// Whether a program is in the subset must not depend on -O, so this pass runs at every level. It
// leaves alone a module that has nothing to resolve.
#include "frontend/passes.h"
#include "ir/bridge.h"

// Each round resolves one more level of functions that are passed to functions.
enum { MAX_ROUNDS = 8 };

// None of these duplicates a barrier.
static const char SIMPLIFY[] =
    "ipsccp,globalopt,function(sroa,early-cse<memssa>," INSTCOMBINE
    ",simplifycfg,loop(loop-rotate),loop-unroll<O2;no-partial;"
    "no-runtime;no-peeling;no-upperbound>,sroa," INSTCOMBINE "),globalopt";

static bool is_address_taken(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (direct_callee(user) != function ||
        LLVMGetOperandUse(user, operand_count(user) - 1) != use) {
      return true;
    }
  }
  return false;
}

static bool has_unknowns(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (is_address_taken(function)) {
      return true;
    }
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
        return true;
      }
    }
  }
  return false;
}

void resolve_constants(Unit *unit) {
  llvm_set_options(NULL, 0); // for the limit on unrolling
  lower_stack_arrays(unit);
  for (int round = 0; round < MAX_ROUNDS && has_unknowns(unit->module); round++) {
    opt_inline(unit);
    run_llvm_module_pipeline(unit, SIMPLIFY);
    lower_stack_arrays(unit);
  }
}
