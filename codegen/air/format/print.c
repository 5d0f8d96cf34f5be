// Prints the typed form as LLVM 14's assembly. Unlike bitcode, it keeps the names of locals.
#include "codegen/air/format/typed.h"
#include "codegen/marks.h"
#include "support/map.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ._" DIGITS

typedef struct {
  Text *text;
  bool has_marks;
  const Function *function;
  Map slots; // the numbers of the values and blocks that have no name
} Printer;

static const struct {
  FlagKind kind;
  unsigned flag;
  const char *name;
} flag_names[] = {
    {FLAGS_WRAP, NO_UNSIGNED_WRAP, "nuw"},
    {FLAGS_WRAP, NO_SIGNED_WRAP, "nsw"},
    {FLAGS_EXACT, EXACT, "exact"},
    {FLAGS_IN_BOUNDS, IN_BOUNDS, "inbounds"},
    {FLAGS_FAST_MATH, ALLOW_REASSOCIATION, "reassoc"},
    {FLAGS_FAST_MATH, NO_NANS, "nnan"},
    {FLAGS_FAST_MATH, NO_INFINITIES, "ninf"},
    {FLAGS_FAST_MATH, NO_SIGNED_ZEROS, "nsz"},
    {FLAGS_FAST_MATH, ALLOW_RECIPROCAL, "arcp"},
    {FLAGS_FAST_MATH, ALLOW_CONTRACTION, "contract"},
    {FLAGS_FAST_MATH, APPROXIMATE_FUNCTIONS, "afn"},
};

static const char *const predicate_names[] = {
    [LLVMRealPredicateFalse] = "false",
    [LLVMRealOEQ] = "oeq",
    [LLVMRealOGT] = "ogt",
    [LLVMRealOGE] = "oge",
    [LLVMRealOLT] = "olt",
    [LLVMRealOLE] = "ole",
    [LLVMRealONE] = "one",
    [LLVMRealORD] = "ord",
    [LLVMRealUNO] = "uno",
    [LLVMRealUEQ] = "ueq",
    [LLVMRealUGT] = "ugt",
    [LLVMRealUGE] = "uge",
    [LLVMRealULT] = "ult",
    [LLVMRealULE] = "ule",
    [LLVMRealUNE] = "une",
    [LLVMRealPredicateTrue] = "true",
    [LLVMIntEQ] = "eq",
    [LLVMIntNE] = "ne",
    [LLVMIntUGT] = "ugt",
    [LLVMIntUGE] = "uge",
    [LLVMIntULT] = "ult",
    [LLVMIntULE] = "ule",
    [LLVMIntSGT] = "sgt",
    [LLVMIntSGE] = "sge",
    [LLVMIntSLT] = "slt",
    [LLVMIntSLE] = "sle",
};

static void put(Printer *printer, const char *string) {
  text_append(printer->text, string, strlen(string));
}

static void separate(Printer *printer, size_t index) {
  put(printer, index > 0 ? ", " : "");
}

static void print_quoted(Printer *printer, const char *bytes, size_t size) {
  put(printer, "\"");
  for (size_t i = 0; i < size; i++) {
    uint8_t byte = bytes[i];
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      text_append(printer->text, &byte, 1);
    } else {
      text_print(printer->text, "\\%02X", byte);
    }
  }
  put(printer, "\"");
}

static void print_string(Printer *printer, const char *string) {
  print_quoted(printer, string, strlen(string));
}

static void print_name(Printer *printer, const char *name) {
  if (strspn(name, DIGITS) == 0 && strspn(name, NAME_CHARACTERS) == strlen(name)) {
    put(printer, name);
  } else {
    print_string(printer, name);
  }
}

static void print_local_name(Printer *printer, const void *local, const char *name) {
  if (*name) {
    print_name(printer, name);
  } else {
    text_print(printer->text, "%" PRIu64, map_get(&printer->slots, local));
  }
}

static void print_type(Printer *printer, const Type *type);

static void print_parameter_types(Printer *printer, const Type *signature) {
  put(printer, "(");
  for (size_t i = 0; i < signature->parameters.count; i++) {
    separate(printer, i);
    print_type(printer, signature->parameters.items[i]);
  }
  put(printer, ")");
}

static void print_type(Printer *printer, const Type *type) {
  switch (type->kind) {
  case LLVMHalfTypeKind:
    put(printer, "half");
    break;
  case LLVMFloatTypeKind:
    put(printer, "float");
    break;
  case LLVMIntegerTypeKind:
    text_print(printer->text, "i%" PRIu64, type->size);
    break;
  case LLVMPointerTypeKind:
    print_type(printer, type->element);
    if (type->space != PRIVATE_SPACE) {
      text_print(printer->text, " addrspace(%u)", type->space);
    }
    put(printer, "*");
    break;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    put(printer, type->kind == LLVMArrayTypeKind ? "[" : "<");
    text_print(printer->text, "%" PRIu64 " x ", type->size);
    print_type(printer, type->element);
    put(printer, type->kind == LLVMArrayTypeKind ? "]" : ">");
    break;
  case LLVMFunctionTypeKind:
    print_type(printer, type->element);
    put(printer, " ");
    print_parameter_types(printer, type);
    break;
  default:
    put(printer, "void");
  }
}

// The assembler takes a float as a double that is exactly equal to it.
static void print_float(Printer *printer, uint32_t bits) {
  float single = 0;
  memcpy(&single, &bits, sizeof single);
  double wide = single;
  char decimal[sizeof "-1.234567e+123"];
  snprintf(decimal, sizeof decimal, "%e", wide);
  if (isfinite(wide) && strtod(decimal, NULL) == wide) {
    put(printer, decimal);
    return;
  }
  uint64_t wide_bits = 0;
  memcpy(&wide_bits, &wide, sizeof wide);
  if (isnan(wide)) { // the conversion would make it a quiet one
    const uint64_t exponent = 0x7ff0000000000000;
    const unsigned more_fraction_bits = DBL_MANT_DIG - FLT_MANT_DIG;
    wide_bits = ((uint64_t)(bits >> 31) << 63) | exponent | ((uint64_t)bits << more_fraction_bits);
  }
  text_print(printer->text, "0x%016" PRIX64, wide_bits);
}

static void print_scalar(Printer *printer, const Type *type, uint64_t bits) {
  if (type->kind == LLVMFloatTypeKind) {
    print_float(printer, bits);
  } else if (type->kind == LLVMHalfTypeKind) {
    text_print(printer->text, "0xH%04" PRIX64, bits);
  } else if (type->size == 1) {
    put(printer, bits ? "true" : "false");
  } else {
    unsigned spare_bits = 64 - type->size;
    text_print(printer->text, "%" PRId64, (int64_t)(bits << spare_bits) >> spare_bits);
  }
}

static void print_zero(Printer *printer, const Type *type) {
  if (type->element) {
    put(printer, type->kind == LLVMPointerTypeKind ? "null" : "zeroinitializer");
  } else {
    print_scalar(printer, type, 0);
  }
}

static void print_value(Printer *printer, const Value *value);

static void print_bytes(Printer *printer, const Value *array) {
  uint8_t *bytes = NEW(uint8_t, array->type->size);
  for (uint64_t i = 0; i < array->type->size; i++) {
    bytes[i] = array->data[i];
  }
  put(printer, "c");
  print_quoted(printer, (const char *)bytes, array->type->size);
}

static void print_sequence(Printer *printer, const Value *value) {
  const Type *element = value->type->element;
  bool is_array = value->type->kind == LLVMArrayTypeKind;
  if (is_array && value->kind == VALUE_DATA && element->size == 8) {
    print_bytes(printer, value);
    return;
  }
  put(printer, is_array ? "[" : "<");
  for (uint64_t i = 0; i < value->type->size; i++) {
    separate(printer, i);
    print_type(printer, element);
    put(printer, " ");
    if (value->kind == VALUE_DATA) {
      print_scalar(printer, element, value->data[i]);
    } else {
      print_value(printer, value->elements[i]);
    }
  }
  put(printer, is_array ? "]" : ">");
}

static void print_value(Printer *printer, const Value *value) {
  switch (value->kind) {
  case VALUE_LOCAL:
    put(printer, "%");
    print_local_name(printer, value, value->name);
    break;
  case VALUE_SYMBOL:
    put(printer, "@");
    print_name(printer, value->name);
    break;
  case VALUE_UNDEFINED:
    put(printer, "undef");
    break;
  case VALUE_ZERO:
    print_zero(printer, value->type);
    break;
  case VALUE_SCALAR:
    print_scalar(printer, value->type, value->bits);
    break;
  case VALUE_DATA:
  case VALUE_AGGREGATE:
    print_sequence(printer, value);
    break;
  }
}

static void print_typed_value(Printer *printer, const Value *value) {
  print_type(printer, value->type);
  put(printer, " ");
  print_value(printer, value);
}

static void print_typed_values(Printer *printer, Value *const *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    separate(printer, i);
    print_typed_value(printer, values[i]);
  }
}

static void print_block_name(Printer *printer, const char *prefix, unsigned number) {
  const Block *block = &printer->function->blocks[number];
  put(printer, prefix);
  print_local_name(printer, block, block->name);
}

static void print_operands(Printer *printer, const Instruction *instruction) {
  print_typed_values(printer, instruction->operands, instruction->operand_count);
}

static void print_pair(Printer *printer, const Instruction *instruction) {
  print_typed_value(printer, instruction->operands[0]);
  put(printer, ", ");
  print_value(printer, instruction->operands[1]);
}

static void print_alloca(Printer *printer, const Instruction *instruction) {
  const Value *count = instruction->operands[0];
  print_type(printer, instruction->result->type->element);
  if (count->bits != 1 || count->type->size != 32) {
    put(printer, ", ");
    print_typed_value(printer, count);
  }
}

static void print_call(Printer *printer, const Instruction *instruction) {
  const Value *callee = instruction->operands[0];
  const Type *signature = callee->type->element;
  print_type(printer, signature->element);
  put(printer, " ");
  print_value(printer, callee);
  put(printer, "(");
  print_typed_values(printer, instruction->operands + 1, instruction->operand_count - 1);
  put(printer, ")");
}

static void print_phi(Printer *printer, const Instruction *instruction) {
  print_type(printer, instruction->result->type);
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    put(printer, i > 0 ? ", [ " : " [ ");
    print_value(printer, instruction->operands[i]);
    print_block_name(printer, ", %", instruction->blocks[i]);
    put(printer, " ]");
  }
}

static void print_branch(Printer *printer, const Instruction *instruction) {
  print_operands(printer, instruction);
  for (unsigned i = 0; i < instruction->block_count; i++) {
    separate(printer, instruction->operand_count + i);
    print_block_name(printer, "label %", instruction->blocks[i]);
  }
}

static void print_switch(Printer *printer, const Instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    put(printer, i > 0 ? "    " : "");
    print_typed_value(printer, instruction->operands[i]);
    print_block_name(printer, ", label %", instruction->blocks[i]);
    put(printer, i > 0 ? "\n" : " [\n");
  }
  put(printer, "  ]");
}

static void print_form(Printer *printer, const Instruction *instruction) {
  switch (instruction->operation->form) {
  case FORM_COMPARE:
    text_print(printer->text, "%s ", predicate_names[instruction->predicate]);
    print_pair(printer, instruction);
    break;
  case FORM_BINARY:
    print_pair(printer, instruction);
    break;
  case FORM_CAST:
    print_operands(printer, instruction);
    put(printer, " to ");
    print_type(printer, instruction->result->type);
    break;
  case FORM_OFFSET:
  case FORM_LOAD:
    print_type(printer, instruction->operands[0]->type->element);
    put(printer, ", ");
    print_operands(printer, instruction);
    break;
  case FORM_ALLOCA:
    print_alloca(printer, instruction);
    break;
  case FORM_CALL:
    print_call(printer, instruction);
    break;
  case FORM_PHI:
    print_phi(printer, instruction);
    break;
  case FORM_BRANCH:
    print_branch(printer, instruction);
    break;
  case FORM_SWITCH:
    print_switch(printer, instruction);
    break;
  case FORM_RETURN:
    put(printer, instruction->operand_count == 0 ? "void" : "");
    print_operands(printer, instruction);
    break;
  default:
    print_operands(printer, instruction);
  }
}

static void print_alignment(Printer *printer, unsigned alignment) {
  if (alignment > 0) {
    text_print(printer->text, ", align %u", alignment);
  }
}

static void print_instruction(Printer *printer, const Instruction *instruction) {
  const Operation *operation = instruction->operation;
  put(printer, "  ");
  if (instruction->result) {
    print_value(printer, instruction->result);
    put(printer, " = ");
  }
  put(printer, operation->name);
  put(printer, instruction->is_volatile ? " volatile " : " ");
  for (size_t i = 0; i < LENGTH(flag_names); i++) {
    if (flag_names[i].kind == operation->flags && (instruction->flags & flag_names[i].flag)) {
      text_print(printer->text, "%s ", flag_names[i].name);
    }
  }
  print_form(printer, instruction);
  print_alignment(printer, instruction->alignment);
  put(printer, "\n");
}

static void assign_slot(Map *slots, const void *local, const char *name) {
  if (!*name) {
    map_set(slots, local, slots->count);
  }
}

// The assembler insists that what has no name is numbered in order, blocks and values together.
static Map assign_slots(const Function *function) {
  Map slots = {0};
  FOR_EACH (parameter, function->parameters) {
    assign_slot(&slots, *parameter, (*parameter)->name);
  }
  for (unsigned i = 0; i < function->block_count; i++) {
    assign_slot(&slots, &function->blocks[i], function->blocks[i].name);
    FOR_EACH (instruction, function->blocks[i].instructions) {
      if (instruction->result) {
        assign_slot(&slots, instruction->result, instruction->result->name);
      }
    }
  }
  return slots;
}

static void print_attributes(Printer *printer, const AttributeSet *set) {
  for (unsigned i = 0; i < FUNCTION_ATTRIBUTE_COUNT; i++) {
    if (set->mask & (1U << i)) {
      text_print(printer->text, " %s", air_function_attributes[i].name);
    }
  }
  if (*set->group_size) {
    put(printer, " \"" GROUP_SIZE_ATTRIBUTE "\"=");
    print_string(printer, set->group_size);
  }
}

static void print_mark(Printer *printer, const char *mark, const char *subject) {
  if (printer->has_marks) {
    text_print(printer->text, "%s%s\n", mark, subject);
  }
}

static void print_body(Printer *printer, const Function *function) {
  put(printer, " {\n");
  print_mark(printer, FUNCTION_MARK, function->address->name);
  for (unsigned i = 0; i < function->block_count; i++) {
    print_mark(printer, LINE_MARK, "0");
    print_block_name(printer, i > 0 ? "\n" : "", i);
    put(printer, ":\n");
    FOR_EACH (instruction, function->blocks[i].instructions) {
      print_mark(printer, LINE_MARK, format("%u", instruction->line));
      print_instruction(printer, instruction);
    }
  }
  print_mark(printer, END_MARK, "");
  put(printer, "}");
}

static void print_function(Printer *printer, const TypedModule *module, const Function *function) {
  const Type *signature = function->address->type->element;
  bool has_body = function->block_count > 0;
  printer->function = function;
  printer->slots = assign_slots(function);
  put(printer, has_body ? "\ndefine " : "\ndeclare ");
  put(printer, function->is_internal ? "internal " : "");
  print_type(printer, signature->element);
  put(printer, " ");
  print_value(printer, function->address);
  if (has_body) {
    put(printer, "(");
    print_typed_values(printer, function->parameters.items, function->parameters.count);
    put(printer, ")");
  } else {
    print_parameter_types(printer, signature);
  }
  if (function->attributes > 0) {
    print_attributes(printer, &module->attribute_sets.items[function->attributes - 1]);
  }
  if (has_body) {
    print_body(printer, function);
  }
  put(printer, "\n");
}

static void print_variable(Printer *printer, const Variable *variable) {
  print_value(printer, variable->address);
  text_print(printer->text, " = internal addrspace(%u) %s ", variable->address->type->space,
             variable->is_constant ? "constant" : "global");
  print_typed_value(printer, variable->initializer);
  print_alignment(printer, variable->alignment);
  put(printer, "\n");
}

static void print_metadata_list(Printer *printer, const MetadataList *list) {
  put(printer, " = !{");
  for (size_t i = 0; i < list->count; i++) {
    const Metadata *metadata = list->items[i];
    separate(printer, i);
    if (metadata->kind == METADATA_STRING) {
      put(printer, "!");
      print_string(printer, metadata->string);
    } else if (metadata->kind == METADATA_VALUE) {
      print_typed_value(printer, metadata->value);
    } else {
      text_print(printer->text, "!%u", metadata->index);
    }
  }
  put(printer, "}\n");
}

static void print_metadata(Printer *printer, const TypedModule *module) {
  put(printer, "\n");
  FOR_EACH (named, module->named_metadata) {
    text_print(printer->text, "!%s", named->name);
    print_metadata_list(printer, &named->nodes);
  }
  put(printer, "\n");
  FOR_EACH (node, module->metadata[METADATA_NODE]) {
    text_print(printer->text, "!%u", (*node)->index);
    print_metadata_list(printer, &(*node)->operands);
  }
}

static void print_property(Printer *printer, const char *name, const char *value) {
  text_print(printer->text, "%s = ", name);
  print_string(printer, value);
  put(printer, "\n");
}

static void print_module(Printer printer, const TypedModule *module) {
  print_property(&printer, "source_filename", module->name);
  print_property(&printer, "target datalayout", module->data_layout);
  print_property(&printer, "target triple", module->triple);
  put(&printer, module->variables.count > 0 ? "\n" : "");
  FOR_EACH (variable, module->variables) {
    print_variable(&printer, variable);
  }
  FOR_EACH (function, module->functions) {
    print_function(&printer, module, *function);
  }
  print_metadata(&printer, module);
}

void air_print_module(const TypedModule *module, Text *text) {
  print_module((Printer){.text = text}, module);
}

void air_print_marked_module(const TypedModule *module, Text *text) {
  print_module((Printer){.text = text, .has_marks = true}, module);
}
