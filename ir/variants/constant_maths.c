// A GPU's maths is built on approximate instructions, which its compiler works out exactly if it
// sees a constant. So `expf(-k * k)` may round differently once its loop is unrolled, and no
// variant may find a constant there that the general one does not.
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/variants/draft.h"

// Sets `is_hidden` if that takes unrolling, a choice, or the size of a block.
static bool may_be_constant(Value value, Map *seen, bool *is_hidden) {
  if (LLVMIsAGlobalVariable(value)) {
    return LLVMIsGlobalConstant(value) && !LLVMIsExternallyInitialized(value);
  }
  if (LLVMIsAConstantExpr(value)) {
    return may_be_constant(LLVMGetOperand(value, 0), seen, is_hidden);
  }
  if (!LLVMIsAInstruction(value) || !map_add(seen, value)) {
    return !LLVMIsAArgument(value);
  }
  const Builtin *builtin = builtin_of_call(value);
  if (builtin && builtin->effect == EFFECT_INDEX) {
    *is_hidden = true;
    return reads_index(value, BLOCK_SIZE, 0) || reads_index(value, BLOCK_SIZE, 1);
  }
  if ((builtin && builtin->effect == EFFECT_DEVICE) ||
      (LLVMIsACallInst(value) && !is_harmless_in_any_lane(value))) {
    return false;
  }
  *is_hidden |= LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
  Values inputs = inputs_of(value);
  for (size_t i = LLVMIsASelectInst(value) ? 1 : 0; i < inputs.count; i++) {
    if (!may_be_constant(inputs.items[i], seen, is_hidden)) {
      return false;
    }
  }
  return !LLVMIsAAllocaInst(value);
}

static bool has_hidden_constant(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  bool is_maths = builtin && (builtin->effect == EFFECT_MATHS || builtin->effect == EFFECT_PURE) &&
                  !is_integer(LLVMTypeOf(instruction));
  Values inputs = is_maths ? inputs_of(instruction) : (Values){0};
  FOR_EACH (input, inputs) {
    Map seen = {0};
    bool is_hidden = false;
    if (may_be_constant(*input, &seen, &is_hidden) && is_hidden) {
      return true;
    }
  }
  return false;
}

bool settle_constant_maths(const Draft *general) {
  if (has_instruction(general->function, has_hidden_constant)) {
    simplify_draft(general);
  }
  return !has_instruction(general->function, has_hidden_constant);
}
