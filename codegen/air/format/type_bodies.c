// Makes the typed form of a function's instructions, with the bitcasts that typed pointers need.
#include "codegen/air/format/typing.h"

#include <string.h>

typedef struct {
  Typing *typing;
  Block *block; // the one that is being filled
  Map block_numbers;
  Map variables; // each as a pointer to i8
  Map sources;   // what the bitcasts that were added so far start from
} Body;

static Value *new_local(Type *type) {
  Value *value = NEW(Value, 1);
  *value = (Value){.kind = VALUE_LOCAL, .type = type, .name = ""};
  return value;
}

static void add_bitcast(Body *body, Value *from, Value *to) {
  Value **operands = NEW(Value *, 1);
  operands[0] = from;
  map_set_pointer(&body->sources, to, from);
  PUSH(body->block->instructions, (Instruction){.operation = find_air_operation(LLVMBitCast),
                                                .result = to,
                                                .operands = operands,
                                                .operand_count = 1});
}

static Value *cast_to(Body *body, Value *value, Type *type) {
  if (value->type == type) {
    return value;
  }
  Value *source = map_get_pointer(&body->sources, value);
  if (source) {
    return cast_to(body, source, type);
  }
  Value *cast = new_local(type);
  add_bitcast(body, value, cast);
  return cast;
}

// In the entry block, where they come before every use, those of phis included.
static void cast_variables(Body *body, LLVMValueRef function) {
  Typing *typing = body->typing;
  FOR_EACH_INSTRUCTION (instruction, function) {
    typing->instruction = instruction;
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(instruction, i));
      if (variable && !map_has(&body->variables, variable)) {
        Value *address = typed_variable(typing, variable);
        map_set_pointer(&body->variables, variable,
                        cast_to(body, address, typed_type(typing, LLVMTypeOf(variable))));
      }
    }
  }
}

static Value *typed_operand(Body *body, LLVMValueRef operand) {
  return LLVMIsAGlobalVariable(operand) ? map_get_pointer(&body->variables, operand)
                                        : typed_value(body->typing, operand);
}

static void reserve_operands(Instruction *instruction, unsigned count) {
  instruction->operands = NEW(Value *, count);
  instruction->operand_count = count;
}

static void reserve_blocks(Instruction *instruction, unsigned count) {
  instruction->blocks = NEW(unsigned, count);
  instruction->block_count = count;
}

static void read_operands(Body *body, LLVMValueRef original, Instruction *instruction) {
  reserve_operands(instruction, operand_count(original));
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    instruction->operands[i] = typed_operand(body, LLVMGetOperand(original, i));
  }
}

static void read_successors(Body *body, LLVMValueRef original, Instruction *instruction) {
  reserve_blocks(instruction, LLVMGetNumSuccessors(original));
  for (unsigned i = 0; i < instruction->block_count; i++) {
    instruction->blocks[i] = map_get(&body->block_numbers, LLVMGetSuccessor(original, i));
  }
}

static void read_branch(Body *body, LLVMValueRef original, Instruction *instruction) {
  read_successors(body, original, instruction);
  if (LLVMIsConditional(original)) {
    reserve_operands(instruction, 1);
    instruction->operands[0] = typed_operand(body, LLVMGetCondition(original));
  }
}

static void read_switch(Body *body, LLVMValueRef original, Instruction *instruction) {
  read_successors(body, original, instruction);
  reserve_operands(instruction, instruction->block_count);
  instruction->operands[0] = typed_operand(body, LLVMGetOperand(original, 0));
  for (unsigned i = 1; i < instruction->operand_count; i++) {
    instruction->operands[i] = typed_operand(body, LLVMGetSwitchCaseValue(original, i));
  }
}

static void read_phi(Body *body, LLVMValueRef original, Instruction *instruction) {
  reserve_operands(instruction, LLVMCountIncoming(original));
  reserve_blocks(instruction, LLVMCountIncoming(original));
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    LLVMValueRef input = LLVMGetIncomingValue(original, i);
    if (is_pointer(input) && LLVMIsUndef(input)) {
      input = LLVMConstNull(LLVMTypeOf(input)); // Metal has failed to load such a phi
    }
    instruction->operands[i] = typed_operand(body, input);
    instruction->blocks[i] = map_get(&body->block_numbers, LLVMGetIncomingBlock(original, i));
  }
}

static void read_call(Body *body, LLVMValueRef original, Instruction *instruction) {
  LLVMValueRef callee = direct_callee(original);
  if (!callee) {
    refuse_for_air(body->typing, "an indirect call or inline assembly");
    return;
  }
  Value *address = typed_function(body->typing, callee);
  const TypeList *parameters = &address->type->element->parameters;
  reserve_operands(instruction, 1 + parameters->count);
  instruction->operands[0] = address;
  for (unsigned i = 0; i < parameters->count; i++) {
    Value *argument = typed_operand(body, LLVMGetOperand(original, i));
    instruction->operands[1 + i] = cast_to(body, argument, parameters->items[i]);
  }
}

static void read_access(Body *body, LLVMValueRef original, Instruction *instruction) {
  read_operands(body, original, instruction);
  Type *type = (instruction->result ? instruction->result : instruction->operands[0])->type;
  if (LLVMGetOrdering(original) != LLVMAtomicOrderingNotAtomic) {
    refuse_for_air(body->typing, "an atomic '%s'", instruction->operation->name);
  } else if (type->kind == LLVMArrayTypeKind || type->size == 1) {
    refuse_for_air(body->typing, "a '%s' of an array or a single bit",
                   instruction->operation->name);
  }
  Value **pointer = &instruction->operands[instruction->operand_count - 1];
  *pointer = cast_to(body, *pointer, typed_pointer(body->typing, type, (*pointer)->type->space));
  instruction->alignment = LLVMGetAlignment(original);
  instruction->is_volatile = LLVMGetVolatile(original);
}

// Such a result takes over the name, and add_instruction casts it back.
static void set_pointee(Body *body, Instruction *instruction, LLVMTypeRef pointee) {
  Value *bytes = instruction->result;
  Type *type = typed_pointer(body->typing, typed_type(body->typing, pointee), bytes->type->space);
  if (type != bytes->type) {
    instruction->result = new_local(type);
    instruction->result->name = bytes->name;
    bytes->name = "";
  }
}

static void read_offset(Body *body, LLVMValueRef original, Instruction *instruction) {
  if (operand_count(original) != 2) {
    refuse_for_air(body->typing, "a 'getelementptr' without exactly one index");
  }
  read_operands(body, original, instruction);
  set_pointee(body, instruction, LLVMGetGEPSourceElementType(original));
  instruction->operands[0] = cast_to(body, instruction->operands[0], instruction->result->type);
}

static void read_alloca(Body *body, LLVMValueRef original, Instruction *instruction) {
  Typing *typing = body->typing;
  if (!LLVMIsAConstantInt(LLVMGetOperand(original, 0))) {
    refuse_for_air(typing, "a stack object of variable size");
  } else if (LLVMTypeOf(original) != pointer_type_in(PRIVATE_SPACE)) {
    refuse_for_air(typing, "a stack object outside private memory");
  }
  read_operands(body, original, instruction);
  set_pointee(body, instruction, LLVMGetAllocatedType(original));
  instruction->alignment = LLVMGetAlignment(original);
}

static void read_comparison(Body *body, LLVMValueRef original, Instruction *instruction) {
  read_operands(body, original, instruction);
  instruction->predicate = LLVMIsAICmpInst(original) ? (unsigned)LLVMGetICmpPredicate(original)
                                                     : (unsigned)LLVMGetFCmpPredicate(original);
}

static void read_form(Body *body, LLVMValueRef original, Instruction *instruction) {
  switch (instruction->operation->form) {
  case FORM_COMPARE:
    read_comparison(body, original, instruction);
    break;
  case FORM_OFFSET:
    read_offset(body, original, instruction);
    break;
  case FORM_ALLOCA:
    read_alloca(body, original, instruction);
    break;
  case FORM_LOAD:
  case FORM_STORE:
    read_access(body, original, instruction);
    break;
  case FORM_CALL:
    read_call(body, original, instruction);
    break;
  case FORM_PHI:
    read_phi(body, original, instruction);
    break;
  case FORM_BRANCH:
    read_branch(body, original, instruction);
    break;
  case FORM_SWITCH:
    read_switch(body, original, instruction);
    break;
  default:
    read_operands(body, original, instruction);
  }
}

static unsigned read_fast_math(LLVMValueRef original) {
  LLVMFastMathFlags flags =
      LLVMCanValueUseFastMathFlags(original) ? LLVMGetFastMathFlags(original) : 0;
  return (flags & LLVMFastMathNoNaNs ? NO_NANS : 0) |
         (flags & LLVMFastMathNoInfs ? NO_INFINITIES : 0) |
         (flags & LLVMFastMathNoSignedZeros ? NO_SIGNED_ZEROS : 0) |
         (flags & LLVMFastMathAllowReciprocal ? ALLOW_RECIPROCAL : 0) |
         (flags & LLVMFastMathAllowContract ? ALLOW_CONTRACTION : 0) |
         (flags & LLVMFastMathApproxFunc ? APPROXIMATE_FUNCTIONS : 0) |
         (flags & LLVMFastMathAllowReassoc ? ALLOW_REASSOCIATION : 0);
}

static unsigned read_flags(LLVMValueRef original, FlagKind kind) {
  switch (kind) {
  case FLAGS_WRAP:
    return (LLVMGetNUW(original) ? NO_UNSIGNED_WRAP : 0) |
           (LLVMGetNSW(original) ? NO_SIGNED_WRAP : 0);
  case FLAGS_EXACT:
    return LLVMGetExact(original) ? EXACT : 0;
  case FLAGS_FAST_MATH:
    return read_fast_math(original);
  case FLAGS_IN_BOUNDS:
    return LLVMIsInBounds(original) ? IN_BOUNDS : 0;
  default:
    return 0;
  }
}

static void refuse_instruction(Typing *typing, LLVMValueRef original) {
  char *text = LLVMPrintValueToString(original);
  const char *start = text + strspn(text, " ");
  const char *attachments = strstr(start, ", !");
  size_t length = attachments ? (size_t)(attachments - start) : strlen(start);
  refuse_for_air(typing, "the instruction '%s'", copy_string(start, length));
  LLVMDisposeMessage(text);
}

static void add_instruction(Body *body, LLVMValueRef original) {
  Typing *typing = body->typing;
  typing->instruction = original;
  const Operation *operation = find_air_operation(LLVMGetInstructionOpcode(original));
  if (!operation) {
    refuse_instruction(typing, original);
    return;
  }
  bool is_void = LLVMGetTypeKind(LLVMTypeOf(original)) == LLVMVoidTypeKind;
  Value *result = is_void ? NULL : typed_value(typing, original);
  Instruction instruction = {
      .operation = operation, .result = result, .flags = read_flags(original, operation->flags)};
  size_t first = body->block->instructions.count;
  read_form(body, original, &instruction);
  PUSH(body->block->instructions, instruction);
  if (instruction.result != result) {
    add_bitcast(body, instruction.result, result);
  }
  for (size_t i = first; i < body->block->instructions.count; i++) {
    body->block->instructions.items[i].line = LLVMGetDebugLocLine(original);
  }
}

static Map find_used_casts(const Body *body, const Function *function) {
  Map used = {0};
  for (unsigned i = 0; i < function->block_count; i++) {
    FOR_EACH (instruction, function->blocks[i].instructions) {
      for (unsigned j = 0; j < instruction->operand_count; j++) {
        if (map_has(&body->sources, instruction->operands[j])) {
          map_add(&used, instruction->operands[j]);
        }
      }
    }
  }
  return used;
}

// Most casts to a pointer to i8 end up unused, since cast_to looks through them.
static void drop_unused_casts(const Body *body, const Function *function) {
  const Map used = find_used_casts(body, function);
  for (Block *block = function->blocks; block < function->blocks + function->block_count; block++) {
    size_t kept = 0;
    FOR_EACH (instruction, block->instructions) {
      if (!map_has(&body->sources, instruction->result) || map_has(&used, instruction->result)) {
        block->instructions.items[kept++] = *instruction;
      }
    }
    block->instructions.count = kept;
  }
}

void type_body(Typing *typing, LLVMValueRef original, Function *function) {
  for (unsigned i = 0; i < LLVMCountParams(original); i++) {
    PUSH(function->parameters, typed_value(typing, LLVMGetParam(original, i)));
  }
  function->blocks = NEW(Block, LLVMCountBasicBlocks(original));
  Body body = {.typing = typing, .block = function->blocks};
  FOR_EACH_BLOCK (block, original) {
    const char *name = name_of(LLVMBasicBlockAsValue(block));
    function->blocks[function->block_count].name = copy_string(name, strlen(name));
    map_set(&body.block_numbers, block, function->block_count++);
  }
  cast_variables(&body, original);
  FOR_EACH_BLOCK (block, original) {
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (typing->has_failed) {
        return;
      }
      add_instruction(&body, instruction);
    }
    body.block++;
  }
  drop_unused_casts(&body, function);
}
