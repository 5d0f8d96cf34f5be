// Removes the intrinsics that only speak to the optimiser.
#include "ir/basic/passes.h"

static const char *const WITHOUT_EFFECT[] = {
    "assume",       "donothing",      "experimental.noalias.scope.decl",
    "fake.use",     "invariant.end",  "invariant.start",
    "lifetime.end", "lifetime.start", "prefetch",
    "sideeffect",   "stackrestore",   "stacksave", // Stack objects are all made on entry.
    "is.constant",                                 // What is not yet known will not be.
};

static const char *const IDENTITIES[] = {
    "arithmetic.fence",      "expect", "expect.with.probability", "launder.invariant.group",
    "strip.invariant.group",
};

static void remove_hint(Value instruction) {
  const char *intrinsic = intrinsic_of(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (IS_AMONG(intrinsic, IDENTITIES)) {
    replace_instruction(instruction, LLVMGetOperand(instruction, 0));
  } else if (equal(intrinsic, "objectsize")) {
    bool wants_least = !LLVMIsNull(LLVMGetOperand(instruction, 1));
    replace_instruction(instruction, wants_least ? LLVMConstNull(type) : LLVMConstAllOnes(type));
  } else if (IS_AMONG(intrinsic, WITHOUT_EFFECT)) {
    if (LLVMGetFirstUse(instruction)) {
      LLVMReplaceAllUsesWith(instruction, LLVMConstNull(type));
    }
    LLVMInstructionEraseFromParent(instruction);
  }
}

void remove_hints(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (*intrinsic_of(instruction)) {
        remove_hint(instruction);
      }
    }
  }
}
