// Gives each of LLVM's values its counterpart in the typed form.
#include "codegen/air/format/typing.h"

#include <string.h>

// Going by way of a double would change a signalling NaN.
static LLVMValueRef as_integer(LLVMValueRef scalar, const Type *type) {
  return LLVMConstBitCast(scalar, integer_type(type->size));
}

static const uint64_t *read_data(LLVMValueRef original, const Type *type) {
  uint64_t *data = NEW(uint64_t, type->size);
  for (uint64_t i = 0; i < type->size; i++) {
    LLVMValueRef element = LLVMGetAggregateElement(original, i);
    data[i] = LLVMConstIntGetZExtValue(as_integer(element, type->element));
  }
  return data;
}

static Value **read_elements(Typing *typing, LLVMValueRef original, const Type *type) {
  Value **elements = NEW(Value *, type->size);
  for (uint64_t i = 0; i < type->size; i++) {
    elements[i] = typed_value(typing, LLVMGetAggregateElement(original, i));
  }
  return elements;
}

static void refuse_constant(Typing *typing, LLVMValueRef original) {
  if (LLVMIsAGlobalValue(original)) {
    refuse_for_air(typing, "the address of '%s' here", name_of(original));
    return;
  }
  char *text = LLVMPrintValueToString(original);
  refuse_for_air(typing, "the operand '%s'", text);
  LLVMDisposeMessage(text);
}

static Value read_constant(Typing *typing, LLVMValueRef original, const Type *type) {
  if (typing->has_failed || LLVMIsUndef(original)) {
    return (Value){.kind = VALUE_UNDEFINED};
  }
  if (LLVMIsNull(original)) {
    return (Value){.kind = VALUE_ZERO};
  }
  if (type->kind != LLVMVectorTypeKind &&
      (LLVMIsAConstantInt(original) || LLVMIsAConstantFP(original))) {
    LLVMValueRef bits = as_integer(original, type);
    return (Value){.kind = VALUE_SCALAR,
                   .bits = bits == original ? (uint64_t)LLVMConstIntGetSExtValue(bits)
                                            : LLVMConstIntGetZExtValue(bits)};
  }
  if (LLVMIsAConstantDataSequential(original)) {
    return (Value){.kind = VALUE_DATA, .data = read_data(original, type)};
  }
  if (LLVMIsAConstantArray(original) || LLVMIsAConstantVector(original)) {
    return (Value){.kind = VALUE_AGGREGATE, .elements = read_elements(typing, original, type)};
  }
  refuse_constant(typing, original);
  return (Value){.kind = VALUE_UNDEFINED};
}

static Value *convert_value(Typing *typing, LLVMValueRef original) {
  Type *type = typed_type(typing, LLVMTypeOf(original));
  Value *value = NEW(Value, 1);
  if (LLVMIsAInstruction(original) || LLVMIsAArgument(original)) {
    const char *name = name_of(original);
    *value = (Value){.kind = VALUE_LOCAL, .name = *name ? copy_string(name, strlen(name)) : ""};
  } else {
    *value = read_constant(typing, original, type);
    PUSH(typing->module->constants, value);
  }
  value->type = type;
  return value;
}

Value *typed_value(Typing *typing, LLVMValueRef original) {
  if (LLVMIsPoison(original)) {
    original = LLVMGetUndef(LLVMTypeOf(original));
  }
  Value *value = map_get_pointer(&typing->counterparts, original);
  if (!value) {
    value = convert_value(typing, original);
    map_set_pointer(&typing->counterparts, original, value);
  }
  return value;
}
