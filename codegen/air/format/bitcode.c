// Writes a module's blocks in the order of Apple's files and of LLVM 14's own. Left out are those
// that only describe what the typed form never has (abbreviations, kinds of attached metadata,
// operand bundles, scopes of atomics), and the symbol table for linkers.
#include "codegen/air/format/bitcode.h"

#include <string.h>

enum {
  BLOCK_MODULE = 8,
  BLOCK_ATTRIBUTE_LISTS = 9,
  BLOCK_ATTRIBUTE_GROUPS = 10,
  BLOCK_CONSTANTS = 11,
  BLOCK_FUNCTION = 12,
  BLOCK_IDENTIFICATION = 13,
  BLOCK_BODY_INDEX = 14,
  BLOCK_METADATA = 15,
  BLOCK_TYPES = 17,
  BLOCK_STRING_TABLE = 23,
};

// The codes of records, for each block.
enum { IDENTIFICATION_PRODUCER = 1, IDENTIFICATION_EPOCH = 2 };
enum {
  MODULE_VERSION = 1,
  MODULE_TRIPLE = 2,
  MODULE_DATA_LAYOUT = 3,
  MODULE_VARIABLE = 7,
  MODULE_FUNCTION = 8,
  MODULE_BODY_INDEX_OFFSET = 13,
  MODULE_SOURCE_NAME = 16,
};
enum { ATTRIBUTE_LIST = 2, ATTRIBUTE_GROUP = 3 };
enum {
  TYPE_COUNT = 1,
  TYPE_VOID = 2,
  TYPE_FLOAT = 3,
  TYPE_INTEGER = 7,
  TYPE_POINTER = 8,
  TYPE_HALF = 10,
  TYPE_ARRAY = 11,
  TYPE_VECTOR = 12,
  TYPE_FUNCTION = 21,
};
enum {
  CONSTANT_TYPE = 1,
  CONSTANT_ZERO = 2,
  CONSTANT_UNDEFINED = 3,
  CONSTANT_INTEGER = 4,
  CONSTANT_FLOAT = 6,
  CONSTANT_AGGREGATE = 7,
  CONSTANT_DATA = 22,
};
enum {
  METADATA_RECORD_VALUE = 2,
  METADATA_RECORD_NODE = 3,
  METADATA_RECORD_NAME = 4,
  METADATA_RECORD_NAMED_NODES = 10,
  METADATA_RECORD_STRINGS = 35,
};
enum { BODY_INDEX_ENTRY = 3 };
enum { STRING_TABLE_BLOB = 1 };

enum { EPOCH = 0, VERSION_WITH_STRING_TABLE = 2, STRING_LENGTH_CHUNK = 6 };
enum { LINKAGE_EXTERNAL = 0, LINKAGE_INTERNAL = 3 };
enum { ATTRIBUTE_WITHOUT_VALUE = 0, ATTRIBUTE_STRING_PAIR = 4 };
enum { VARIABLE_HAS_VALUE_TYPE = 2, VARIABLE_SPACE_SHIFT = 2 };
enum { WRAPPER_VERSION = 0, WRAPPER_BYTES = 20, WRAPPER_ALIGNMENT = 16 };

static const uint32_t bitcode_magic = 0xdec04342;
static const uint32_t wrapper_magic = 0x0b17c0de;
static const uint32_t any_processor = 0xffffffff;
static const uint32_t whole_function = 0xffffffff;

static void write_number(Bitstream *stream, unsigned code, uint64_t number) {
  bitstream_add(stream, number);
  bitstream_record(stream, code);
}

static void write_string(Bitstream *stream, unsigned code, const char *string) {
  bitstream_add_characters(stream, string);
  bitstream_record(stream, code);
}

static void add_zeros(Bitstream *stream, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    bitstream_add(stream, 0);
  }
}

static void write_identification(Bitstream *stream) {
  bitstream_enter(stream, BLOCK_IDENTIFICATION);
  write_string(stream, IDENTIFICATION_PRODUCER, "gpucc");
  write_number(stream, IDENTIFICATION_EPOCH, EPOCH);
  bitstream_leave(stream);
}

// Returns the record's code.
static unsigned add_type_operands(Bitstream *stream, const Type *type) {
  switch (type->kind) {
  case LLVMHalfTypeKind:
    return TYPE_HALF;
  case LLVMFloatTypeKind:
    return TYPE_FLOAT;
  case LLVMIntegerTypeKind:
    bitstream_add(stream, type->size);
    return TYPE_INTEGER;
  case LLVMPointerTypeKind:
    bitstream_add(stream, type->element->number);
    bitstream_add(stream, type->space);
    return TYPE_POINTER;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    bitstream_add(stream, type->size);
    bitstream_add(stream, type->element->number);
    return type->kind == LLVMArrayTypeKind ? TYPE_ARRAY : TYPE_VECTOR;
  case LLVMFunctionTypeKind:
    bitstream_add(stream, false); // variadic
    bitstream_add(stream, type->element->number);
    FOR_EACH (parameter, type->parameters) {
      bitstream_add(stream, (*parameter)->number);
    }
    return TYPE_FUNCTION;
  default:
    return TYPE_VOID;
  }
}

static void write_types(Bitstream *stream, const TypedModule *module) {
  bitstream_enter(stream, BLOCK_TYPES);
  write_number(stream, TYPE_COUNT, module->types.count);
  FOR_EACH (type, module->types) {
    bitstream_record(stream, add_type_operands(stream, *type));
  }
  bitstream_leave(stream);
}

static void write_attribute_group(Bitstream *stream, const AttributeSet *set, unsigned number) {
  bitstream_add(stream, number);
  bitstream_add(stream, whole_function);
  for (unsigned i = 0; i < FUNCTION_ATTRIBUTE_COUNT; i++) {
    if (set->mask & (1U << i)) {
      bitstream_add(stream, ATTRIBUTE_WITHOUT_VALUE);
      bitstream_add(stream, air_function_attributes[i].code);
    }
  }
  if (*set->group_size) {
    bitstream_add(stream, ATTRIBUTE_STRING_PAIR);
    bitstream_add_characters(stream, GROUP_SIZE_ATTRIBUTE);
    bitstream_add(stream, '\0');
    bitstream_add_characters(stream, set->group_size);
    bitstream_add(stream, '\0');
  }
  bitstream_record(stream, ATTRIBUTE_GROUP);
}

// Parameters have no attributes, so each list is one group, with the same number.
static void write_attributes(Bitstream *stream, const TypedModule *module) {
  size_t count = module->attribute_sets.count;
  if (count == 0) {
    return;
  }
  bitstream_enter(stream, BLOCK_ATTRIBUTE_GROUPS);
  for (size_t i = 0; i < count; i++) {
    write_attribute_group(stream, &module->attribute_sets.items[i], i + 1);
  }
  bitstream_leave(stream);
  bitstream_enter(stream, BLOCK_ATTRIBUTE_LISTS);
  for (size_t i = 0; i < count; i++) {
    write_number(stream, ATTRIBUTE_LIST, i + 1);
  }
  bitstream_leave(stream);
}

static void add_symbol(Bitstream *stream, const Value *address, Text *names) {
  bitstream_add(stream, names->size);
  bitstream_add(stream, strlen(address->name));
  text_append(names, address->name, strlen(address->name));
  bitstream_add(stream, address->type->element->number);
}

static void write_variable(Bitstream *stream, const Variable *variable, Text *names) {
  add_symbol(stream, variable->address, names);
  bitstream_add(stream, (variable->address->type->space << VARIABLE_SPACE_SHIFT) |
                            VARIABLE_HAS_VALUE_TYPE | variable->is_constant);
  bitstream_add(stream, variable->initializer->number + 1);
  bitstream_add(stream, LINKAGE_INTERNAL);
  bitstream_add(stream, encode_alignment(variable->alignment));
  bitstream_add(stream, 0); // section
  bitstream_record(stream, MODULE_VARIABLE);
}

static void write_function(Bitstream *stream, const Function *function, Text *names) {
  add_symbol(stream, function->address, names);
  bitstream_add(stream, LLVMCCallConv);
  bitstream_add(stream, function->block_count == 0);
  bitstream_add(stream, function->is_internal ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL);
  bitstream_add(stream, function->attributes);
  // Alignment, section, visibility, collector, unnamed_addr, prologue, DLL storage, comdat, prefix
  // and personality.
  add_zeros(stream, 10);
  bitstream_add(stream, function->is_internal); // dso_local
  add_zeros(stream, 3); // address space, and the offset and size of a partition's name
  bitstream_record(stream, MODULE_FUNCTION);
}

// Returns the record's code.
static unsigned add_constant_operands(Bitstream *stream, const Value *constant) {
  switch (constant->kind) {
  case VALUE_ZERO:
    return CONSTANT_ZERO;
  case VALUE_SCALAR: {
    bool is_integer = constant->type->kind == LLVMIntegerTypeKind;
    bitstream_add(stream, is_integer ? encode_signed(constant->bits) : constant->bits);
    return is_integer ? CONSTANT_INTEGER : CONSTANT_FLOAT;
  }
  case VALUE_DATA:
    for (uint64_t i = 0; i < constant->type->size; i++) {
      bitstream_add(stream, constant->data[i]);
    }
    return CONSTANT_DATA;
  case VALUE_AGGREGATE:
    for (uint64_t i = 0; i < constant->type->size; i++) {
      bitstream_add(stream, constant->elements[i]->number);
    }
    return CONSTANT_AGGREGATE;
  default:
    return CONSTANT_UNDEFINED;
  }
}

static void write_constants(Bitstream *stream, const TypedModule *module) {
  bitstream_enter(stream, BLOCK_CONSTANTS);
  size_t type = module->types.count; // none yet
  FOR_EACH (constant, module->constants) {
    if ((*constant)->type->number != type) {
      type = (*constant)->type->number;
      write_number(stream, CONSTANT_TYPE, type);
    }
    bitstream_record(stream, add_constant_operands(stream, *constant));
  }
  bitstream_leave(stream);
}

// One blob has all the lengths, as a bitstream of their own, and then all the characters.
static void write_metadata_strings(Bitstream *stream, const MetadataList *strings) {
  if (strings->count == 0) {
    return;
  }
  Bitstream blob = {0};
  FOR_EACH (string, *strings) {
    bitstream_variable(&blob, strlen((*string)->string), STRING_LENGTH_CHUNK);
  }
  bitstream_align(&blob);
  bitstream_add(stream, strings->count);
  bitstream_add(stream, blob.bytes.size);
  FOR_EACH (string, *strings) {
    text_append(&blob.bytes, (*string)->string, strlen((*string)->string));
  }
  bitstream_blob_record(stream, METADATA_RECORD_STRINGS, &blob.bytes);
}

static unsigned metadata_number(const TypedModule *module, const Metadata *metadata) {
  unsigned number = metadata->index;
  for (unsigned kind = 0; kind < metadata->kind; kind++) {
    number += module->metadata[kind].count;
  }
  return number;
}

static void write_metadata(Bitstream *stream, const TypedModule *module) {
  bitstream_enter(stream, BLOCK_METADATA);
  write_metadata_strings(stream, &module->metadata[METADATA_STRING]);
  FOR_EACH (metadata, module->metadata[METADATA_VALUE]) {
    bitstream_add(stream, (*metadata)->value->type->number);
    bitstream_add(stream, (*metadata)->value->number);
    bitstream_record(stream, METADATA_RECORD_VALUE);
  }
  FOR_EACH (node, module->metadata[METADATA_NODE]) {
    FOR_EACH (operand, (*node)->operands) {
      bitstream_add(stream, metadata_number(module, *operand) + 1); // 0 would be null
    }
    bitstream_record(stream, METADATA_RECORD_NODE);
  }
  FOR_EACH (named, module->named_metadata) {
    write_string(stream, METADATA_RECORD_NAME, named->name);
    FOR_EACH (node, named->nodes) {
      bitstream_add(stream, metadata_number(module, *node));
    }
    bitstream_record(stream, METADATA_RECORD_NAMED_NODES);
  }
  bitstream_leave(stream);
}

// The index, which LLVM calls the module's value symbol table, lets a reader load bodies lazily.
static void write_bodies(Bitstream *stream, const TypedModule *module, size_t index_offset) {
  const size_t count = module->functions.count;
  Function *const *functions = module->functions.items;
  uint32_t *starts = NEW(uint32_t, count);
  for (size_t i = 0; i < count; i++) {
    if (functions[i]->block_count > 0) {
      starts[i] = bitstream_words(stream);
      bitstream_enter(stream, BLOCK_FUNCTION);
      air_write_body(stream, functions[i], module->first_local);
      bitstream_leave(stream);
    }
  }
  bitstream_fill_in(stream, index_offset, bitstream_words(stream));
  bitstream_enter(stream, BLOCK_BODY_INDEX);
  for (size_t i = 0; i < count; i++) {
    if (functions[i]->block_count > 0) {
      bitstream_add(stream, functions[i]->address->number);
      bitstream_add(stream, starts[i]);
      bitstream_record(stream, BODY_INDEX_ENTRY);
    }
  }
  bitstream_leave(stream);
}

static void write_module(Bitstream *stream, const TypedModule *module, Text *names) {
  bitstream_enter(stream, BLOCK_MODULE);
  write_number(stream, MODULE_VERSION, VERSION_WITH_STRING_TABLE);
  write_types(stream, module);
  write_attributes(stream, module);
  write_string(stream, MODULE_TRIPLE, module->triple);
  write_string(stream, MODULE_DATA_LAYOUT, module->data_layout);
  write_string(stream, MODULE_SOURCE_NAME, module->name);
  FOR_EACH (variable, module->variables) {
    write_variable(stream, variable, names);
  }
  FOR_EACH (function, module->functions) {
    write_function(stream, *function, names);
  }
  size_t index_offset = bitstream_forward_record(stream, MODULE_BODY_INDEX_OFFSET);
  write_constants(stream, module);
  write_metadata(stream, module);
  write_bodies(stream, module, index_offset);
  bitstream_leave(stream);
}

static Text wrap(const Text *bitcode) {
  const uint32_t header[] = {wrapper_magic, WRAPPER_VERSION, WRAPPER_BYTES, bitcode->size,
                             any_processor};
  Bitstream wrapped = {0};
  for (size_t i = 0; i < LENGTH(header); i++) {
    bitstream_fixed(&wrapped, header[i], 32);
  }
  text_append(&wrapped.bytes, bitcode->bytes, bitcode->size);
  while (wrapped.bytes.size % WRAPPER_ALIGNMENT != 0) {
    bitstream_fixed(&wrapped, 0, 32);
  }
  return wrapped.bytes;
}

Text air_write_bitcode(const TypedModule *module) {
  Bitstream stream = {0};
  Text names = {0};
  bitstream_fixed(&stream, bitcode_magic, 32);
  write_identification(&stream);
  write_module(&stream, module, &names);
  bitstream_enter(&stream, BLOCK_STRING_TABLE);
  bitstream_blob_record(&stream, STRING_TABLE_BLOB, &names);
  bitstream_leave(&stream);
  return wrap(&stream.bytes);
}
