// Writes instructions as LLVM 14's records.
#include "codegen/air/format/bitcode.h"

enum { RECORD_BLOCK_COUNT = 1 };

static const unsigned record_codes[] = {
    [FORM_BINARY] = 2,  [FORM_CAST] = 3,    [FORM_EXTRACT] = 6,  [FORM_INSERT] = 7,
    [FORM_RETURN] = 10, [FORM_BRANCH] = 11, [FORM_SWITCH] = 12,  [FORM_PHI] = 16,
    [FORM_ALLOCA] = 19, [FORM_LOAD] = 20,   [FORM_COMPARE] = 28, [FORM_SELECT] = 29,
    [FORM_CALL] = 34,   [FORM_OFFSET] = 43, [FORM_STORE] = 44,   [FORM_NEGATE] = 56,
    [FORM_FREEZE] = 58,
};

enum { ALLOCA_HAS_OBJECT_TYPE = 1 << 6, CALL_HAS_SIGNATURE = 1 << 15, CALL_HAS_FLAGS = 1 << 17 };

typedef struct {
  Bitstream *stream;
  uint32_t next_value;
} Writer;

static void add(Writer *writer, uint64_t operand) {
  bitstream_add(writer->stream, operand);
}

// By its distance back, which wraps around for a value that is defined later.
static void add_value(Writer *writer, const Value *value) {
  add(writer, (uint32_t)(writer->next_value - value->number));
}

// For where the reader cannot infer the type of a value that it has not met.
static void add_typed_value(Writer *writer, const Value *value) {
  add_value(writer, value);
  if (value->number >= writer->next_value) {
    add(writer, value->type->number);
  }
}

static void add_typed_operands(Writer *writer, const Instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    add_typed_value(writer, instruction->operands[i]);
  }
}

static void add_flags(Writer *writer, const Instruction *instruction) {
  if (instruction->flags != 0) {
    add(writer, instruction->flags);
  }
}

static void add_pair(Writer *writer, const Instruction *instruction, unsigned code) {
  add_typed_value(writer, instruction->operands[0]);
  add_value(writer, instruction->operands[1]);
  add(writer, code);
  add_flags(writer, instruction);
}

static void add_alloca(Writer *writer, const Instruction *instruction) {
  const Value *count = instruction->operands[0];
  add(writer, instruction->result->type->element->number);
  add(writer, count->type->number);
  add(writer, count->number);
  add(writer, encode_alignment(instruction->alignment) | ALLOCA_HAS_OBJECT_TYPE);
}

static void add_access(Writer *writer, const Instruction *instruction) {
  add_typed_value(writer, instruction->operands[instruction->operand_count - 1]);
  if (instruction->result) {
    add(writer, instruction->result->type->number);
  } else {
    add_typed_value(writer, instruction->operands[0]);
  }
  add(writer, encode_alignment(instruction->alignment));
  add(writer, instruction->is_volatile);
}

static void add_call(Writer *writer, const Instruction *instruction) {
  add(writer, 0); // attributes; the callee's hold for the call
  add(writer, CALL_HAS_SIGNATURE | (instruction->flags != 0 ? CALL_HAS_FLAGS : 0));
  add_flags(writer, instruction);
  add(writer, instruction->operands[0]->type->element->number);
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    add_value(writer, instruction->operands[i]);
  }
}

static void add_phi(Writer *writer, const Instruction *instruction) {
  add(writer, instruction->result->type->number);
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    add(writer, encode_signed((uint64_t)writer->next_value - instruction->operands[i]->number));
    add(writer, instruction->blocks[i]);
  }
  add_flags(writer, instruction);
}

static void add_branch(Writer *writer, const Instruction *instruction) {
  add(writer, instruction->blocks[0]);
  if (instruction->operand_count > 0) {
    add(writer, instruction->blocks[1]);
    add_value(writer, instruction->operands[0]);
  }
}

static void add_switch(Writer *writer, const Instruction *instruction) {
  add(writer, instruction->operands[0]->type->number);
  add_value(writer, instruction->operands[0]);
  add(writer, instruction->blocks[0]);
  for (unsigned i = 1; i < instruction->operand_count; i++) {
    add(writer, instruction->operands[i]->number);
    add(writer, instruction->blocks[i]);
  }
}

static void add_instruction(Writer *writer, const Instruction *instruction) {
  Value *const *operands = instruction->operands;
  switch (instruction->operation->form) {
  case FORM_BINARY:
    add_pair(writer, instruction, instruction->operation->code);
    break;
  case FORM_COMPARE:
    add_pair(writer, instruction, instruction->predicate);
    break;
  case FORM_NEGATE:
    add_typed_value(writer, operands[0]);
    add(writer, instruction->operation->code);
    add_flags(writer, instruction);
    break;
  case FORM_CAST:
    add_typed_value(writer, operands[0]);
    add(writer, instruction->result->type->number);
    add(writer, instruction->operation->code);
    break;
  case FORM_SELECT:
    add_typed_value(writer, operands[1]);
    add_value(writer, operands[2]);
    add_typed_value(writer, operands[0]);
    add_flags(writer, instruction);
    break;
  case FORM_INSERT:
    add_typed_value(writer, operands[0]);
    add_value(writer, operands[1]);
    add_typed_value(writer, operands[2]);
    break;
  case FORM_OFFSET:
    add(writer, instruction->flags);
    add(writer, operands[0]->type->element->number);
    add_typed_operands(writer, instruction);
    break;
  case FORM_FREEZE:
  case FORM_EXTRACT:
  case FORM_RETURN:
    add_typed_operands(writer, instruction);
    break;
  case FORM_ALLOCA:
    add_alloca(writer, instruction);
    break;
  case FORM_LOAD:
  case FORM_STORE:
    add_access(writer, instruction);
    break;
  case FORM_CALL:
    add_call(writer, instruction);
    break;
  case FORM_PHI:
    add_phi(writer, instruction);
    break;
  case FORM_BRANCH:
    add_branch(writer, instruction);
    break;
  case FORM_SWITCH:
    add_switch(writer, instruction);
    break;
  }
}

void air_write_body(Bitstream *stream, const Function *function, unsigned first_local) {
  Writer writer = {stream, first_local + function->parameters.count};
  add(&writer, function->block_count);
  bitstream_record(stream, RECORD_BLOCK_COUNT);
  for (unsigned i = 0; i < function->block_count; i++) {
    FOR_EACH (instruction, function->blocks[i].instructions) {
      add_instruction(&writer, instruction);
      bitstream_record(stream, record_codes[instruction->operation->form]);
      writer.next_value += instruction->result != NULL;
    }
  }
}
