// Makes the typed form of the named metadata that concerns one kernel.
#include "codegen/air/format/typing.h"

#include <llvm-c/DebugInfo.h>

enum { MODULE_FLAG_KEY = 1 }; // of the operands behaviour, key and value

static Values operands_of(LLVMValueRef node) {
  unsigned count = LLVMGetMDNodeNumOperands(node);
  Values operands = {NEW(LLVMValueRef, count), count, count};
  LLVMGetMDNodeOperands(node, operands.items);
  return operands;
}

static const char *string_of(LLVMValueRef original) {
  unsigned length = 0;
  const char *string = LLVMGetMDString(original, &length);
  return copy_string(string, length);
}

// The C API shows a tuple of one constant as a wrapper of that constant.
static bool is_tuple(LLVMValueRef node) {
  return LLVMIsAValueAsMetadata(node) ||
         LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == LLVMMDTupleMetadataKind;
}

static Metadata *typed_metadata(Typing *typing, LLVMValueRef original);

static Metadata read_metadata(Typing *typing, LLVMValueRef original) {
  if (LLVMIsAConstant(original)) {
    return (Metadata){.kind = METADATA_VALUE,
                      .value = original == typing->kernel ? typed_function(typing, original)
                                                          : typed_value(typing, original)};
  }
  if (LLVMIsAMDString(original)) {
    return (Metadata){.kind = METADATA_STRING, .string = string_of(original)};
  }
  Metadata node = {.kind = METADATA_NODE};
  if (!is_tuple(original)) {
    refuse_for_air(typing, "debug information");
    return node;
  }
  Values operands = operands_of(original);
  FOR_EACH (operand, operands) {
    if (*operand) {
      PUSH(node.operands, typed_metadata(typing, *operand));
    } else {
      refuse_for_air(typing, "null in metadata");
    }
  }
  return node;
}

static Metadata *typed_metadata(Typing *typing, LLVMValueRef original) {
  Metadata *metadata = map_get_pointer(&typing->metadata, original);
  if (!metadata) {
    metadata = NEW(Metadata, 1);
    map_set_pointer(&typing->metadata, original, metadata);
    *metadata = read_metadata(typing, original);
    MetadataList *list = &typing->module->metadata[metadata->kind];
    metadata->index = list->count;
    PUSH(*list, metadata);
  }
  return metadata;
}

// The others are Clang's, some with behaviours that LLVM 14 lacks.
static bool is_apple_flag(LLVMValueRef flag) {
  const char *key = string_of(LLVMGetOperand(flag, MODULE_FLAG_KEY));
  return starts_with(key, "air.") || equal(key, "SDK Version");
}

static bool is_wanted(const Typing *typing, const char *name, LLVMValueRef node) {
  if (equal(name, "air.kernel")) {
    return LLVMGetMDNodeNumOperands(node) > 0 && LLVMGetOperand(node, 0) == typing->kernel;
  }
  if (equal(name, "llvm.module.flags")) {
    return is_apple_flag(node);
  }
  return starts_with(name, "air.") || equal(name, "llvm.ident");
}

static void add_named_metadata(Typing *typing, LLVMModuleRef module, const char *name) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, name);
  LLVMValueRef *nodes = NEW(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, name, nodes);
  NamedMetadata named = {.name = name};
  for (unsigned i = 0; i < count; i++) {
    if (is_wanted(typing, name, nodes[i])) {
      PUSH(named.nodes, typed_metadata(typing, nodes[i]));
    }
  }
  if (named.nodes.count > 0) {
    PUSH(typing->module->named_metadata, named);
  }
}

void type_named_metadata(Typing *typing) {
  LLVMModuleRef module = LLVMGetGlobalParent(typing->kernel);
  FOR_EACH_LINKED(LLVMNamedMDNodeRef, named, LLVMGetFirstNamedMetadata(module),
                  LLVMGetNextNamedMetadata) {
    size_t length = 0;
    const char *name = LLVMGetNamedMetadataName(named, &length);
    add_named_metadata(typing, module, copy_string(name, length));
  }
}
