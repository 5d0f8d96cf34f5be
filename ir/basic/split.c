// Replaces each value of some types with a list of parts of other types.
#include "ir/basic/split.h"

#include "ir/rewriting.h"
#include "support/map.h"

typedef struct {
  const Splitting *splitting;
  Values instructions; // those to replace, each after those that it uses, except for phis
  Values *parts;       // of each of them
  Map numbers;         // an instruction's place in both
} Splitter;

Values no_parts(void) {
  return (Values){0};
}

Values one_part(Value value) {
  Values parts = {0};
  PUSH(parts, value);
  return parts;
}

Values slice_parts(Values whole, size_t first, size_t count) {
  Values parts = {0};
  for (size_t i = first; i < first + count; i++) {
    PUSH(parts, whole.items[i]);
  }
  return parts;
}

void append_parts(Values *parts, Values more) {
  FOR_EACH (part, more) {
    PUSH(*parts, *part);
  }
}

Values cannot_split(Value instruction) {
  report_not_basic(instruction, "its types are not supported");
  return (Values){0};
}

static Values parts_of(const Splitter *splitter, Value value) {
  if (!splitter->splitting->is_split(LLVMTypeOf(value))) {
    return one_part(value);
  }
  return LLVMIsAConstant(value) ? splitter->splitting->split_constant(value)
                                : splitter->parts[map_get(&splitter->numbers, value)];
}

static Values start_phis(const Splitter *splitter, Value phi) {
  Values phis = parts_of(splitter, LLVMConstNull(LLVMTypeOf(phi)));
  FOR_EACH (part, phis) {
    *part = LLVMBuildPhi(the_builder(), LLVMTypeOf(*part), "");
  }
  return phis;
}

static void finish_phis(const Splitter *splitter, Value phi) {
  Values phis = parts_of(splitter, phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    Values incoming = parts_of(splitter, LLVMGetIncomingValue(phi, i));
    for (size_t part = 0; part < phis.count; part++) {
      LLVMAddIncoming(phis.items[part], &incoming.items[part], &from, 1);
    }
  }
}

static Values split_instruction(const Splitter *splitter, Value instruction) {
  if (LLVMIsAPHINode(instruction)) {
    return start_phis(splitter, instruction);
  }
  Values *inputs = NEW(Values, operand_count(instruction));
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    Value input = LLVMGetOperand(instruction, i);
    if (LLVMIsAArgument(input) && splitter->splitting->is_split(LLVMTypeOf(input))) {
      return cannot_split(instruction);
    }
    inputs[i] = parts_of(splitter, input);
  }
  if (!LLVMIsASelectInst(instruction) || inputs[0].count > 1) {
    return splitter->splitting->split_instruction(instruction, inputs);
  }
  Values chosen = {0};
  for (size_t i = 0; i < inputs[1].count; i++) {
    PUSH(chosen, emit_select(inputs[0].items[0], inputs[1].items[i], inputs[2].items[i]));
  }
  return chosen;
}

static Values find_instructions_to_split(Value function, const Splitting *splitting) {
  Values found = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    bool is_split = splitting->is_split(LLVMTypeOf(instruction));
    for (unsigned i = 0; !is_split && i < operand_count(instruction); i++) {
      is_split = splitting->is_split(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    }
    if (is_split) {
      PUSH(found, instruction);
    }
  }
  return found;
}

static void remove_originals(const Splitter *splitter) {
  FOR_EACH (instruction, splitter->instructions) {
    if (LLVMGetFirstUse(*instruction)) {
      LLVMReplaceAllUsesWith(*instruction, LLVMGetPoison(LLVMTypeOf(*instruction)));
    }
    LLVMInstructionEraseFromParent(*instruction);
  }
}

static void split_function(Value function, const Splitting *splitting) {
  llvm_sort_blocks(function);
  Splitter splitter = {splitting, find_instructions_to_split(function, splitting), NULL, {0}};
  splitter.parts = NEW(Values, splitter.instructions.count);
  for (size_t i = 0; i < splitter.instructions.count; i++) {
    Value instruction = splitter.instructions.items[i];
    build_before(instruction);
    splitter.parts[i] = split_instruction(&splitter, instruction);
    map_set(&splitter.numbers, instruction, i);
    if (error_count() > 0) {
      return;
    }
    if (!splitting->is_split(LLVMTypeOf(instruction)) && LLVMGetFirstUse(instruction)) {
      LLVMReplaceAllUsesWith(instruction, splitter.parts[i].items[0]);
    }
  }
  FOR_EACH (instruction, splitter.instructions) {
    if (LLVMIsAPHINode(*instruction)) {
      finish_phis(&splitter, *instruction);
    }
  }
  remove_originals(&splitter);
  llvm_simplify_instructions(function);
}

void split_values(Unit *unit, const Splitting *splitting) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (error_count() == 0 && find_instructions_to_split(function, splitting).count > 0) {
      split_function(function, splitting);
    }
  }
}
