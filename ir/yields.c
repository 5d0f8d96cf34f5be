// Cuts a function at its yields, and follows the values that live across them.
#include "ir/yields.h"

#include "ir/bridge.h"
#include "ir/builtins.h"

const Yield *add_yield(Yields *yields, LLVMValueRef before, uint32_t state) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(before);
  llvm_split_block_before(before, "after");
  Yield yield = {.state = state};
  yield.resumption = llvm_split_block_before(LLVMGetBasicBlockTerminator(block), "resume");
  yield.exit = LLVMGetBasicBlockTerminator(block);
  map_set(&yields->numbers, yield.resumption, yields->all.count);
  PUSH(yields->all, yield);
  return &yields->all.items[yields->all.count - 1];
}

// Walks back from a block that needs a value to its definition, and notes the yields on the way.
static void trace_liveness(const Yields *yields, LiveValue *live, LLVMBasicBlockRef block,
                           Map *seen) {
  if (block == LLVMGetInstructionParent(live->value) || !map_add(seen, block)) {
    return;
  }
  if (map_has(&yields->numbers, block)) {
    PUSH(live->across, &yields->all.items[map_get(&yields->numbers, block)]);
  }
  FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
    trace_liveness(yields, live, LLVMGetInstructionParent(LLVMGetUser(use)), seen);
  }
}

static LiveValue find_liveness(const Yields *yields, LLVMValueRef value) {
  LiveValue live = {.value = value};
  Map seen = {0};
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user)) {
      trace_liveness(yields, &live, LLVMGetInstructionParent(user), &seen);
      continue;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
      if (LLVMGetIncomingValue(user, i) == value) {
        trace_liveness(yields, &live, LLVMGetIncomingBlock(user, i), &seen);
      }
    }
  }
  return live;
}

static bool is_available(const Yields *yields, LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) == yields->prologue;
}

// Maths is cheaper to keep than to compute again.
static bool is_recomputable(const Yields *yields, LLVMValueRef value, Map *known) {
  if (is_available(yields, value)) {
    return true;
  }
  if (map_has(known, value)) {
    return map_get(known, value);
  }
  const Builtin *builtin = builtin_of_call(value);
  bool result =
      !LLVMIsAPHINode(value) && llvm_is_pure_and_speculatable(value) &&
      (!LLVMIsACallInst(value) || LLVMIsAIntrinsicInst(value) ||
       (builtin && (builtin->effect == EFFECT_INDEX || builtin->effect == EFFECT_DEVICE)));
  for (unsigned i = 0; result && i < operand_count(value); i++) {
    result = is_recomputable(yields, LLVMGetOperand(value, i), known);
  }
  map_set(known, value, result);
  return result;
}

static void hoist_to_prologue(const Yields *yields, LLVMValueRef value) {
  if (is_available(yields, value)) {
    return;
  }
  for (unsigned i = 0; i < operand_count(value); i++) {
    hoist_to_prologue(yields, LLVMGetOperand(value, i));
  }
  llvm_speculate_before(value, LLVMGetBasicBlockTerminator(yields->prologue));
}

static void copy_before(LLVMValueRef place, LLVMTypeRef type, LLVMValueRef to, LLVMValueRef from) {
  LLVMBuilderRef builder = build_before(place);
  LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, from, ""), to);
}

void keep_across_yields(const LiveValue *live, LLVMValueRef saved, LLVMValueRef restored) {
  LLVMTypeRef type = LLVMTypeOf(live->value);
  LLVMValueRef local = llvm_demote_to_stack(live->value);
  FOR_EACH (yield, live->across) {
    copy_before((*yield)->exit, type, saved, local);
    copy_before(LLVMGetFirstInstruction((*yield)->resumption), type, local, restored);
  }
}

// It must follow every value before it moves any.
LiveValues find_values_to_keep(const Yields *yields) {
  LiveValues all = {0};
  FOR_EACH_INSTRUCTION (instruction, LLVMGetBasicBlockParent(yields->prologue)) {
    if (!is_available(yields, instruction)) {
      LiveValue live = find_liveness(yields, instruction);
      if (live.across.count > 0) {
        PUSH(all, live);
      }
    }
  }
  LiveValues kept = {0};
  Map recomputable = {0};
  FOR_EACH (live, all) {
    if (is_recomputable(yields, live->value, &recomputable)) {
      hoist_to_prologue(yields, live->value);
    } else {
      PUSH(kept, *live);
    }
  }
  return kept;
}
