// Gives each of LLVM's types its counterpart in the typed form.
#include "codegen/air/device/air.h"
#include "codegen/air/format/typing.h"

#include <string.h>

static Type *add_type(Typing *typing, Type description) {
  Type *type = NEW(Type, 1);
  *type = description;
  type->number = typing->module->types.count;
  PUSH(typing->module->types, type);
  return type;
}

static Type *byte_type(Typing *typing) {
  return typed_type(typing, integer_type(8));
}

static Type *refuse_type(Typing *typing, LLVMTypeRef original) {
  char *name = LLVMPrintTypeToString(original);
  refuse_for_air(typing, "the type '%s'", name);
  LLVMDisposeMessage(name);
  return byte_type(typing);
}

Type *typed_pointer(Typing *typing, Type *pointee, unsigned space) {
  if (!pointee->pointers[space]) {
    pointee->pointers[space] =
        add_type(typing, (Type){.kind = LLVMPointerTypeKind, .space = space, .element = pointee});
  }
  return pointee->pointers[space];
}

static bool is_usual_width(unsigned bits) {
  return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static Type *convert_sequence(Typing *typing, LLVMTypeRef original, uint64_t count) {
  LLVMTypeKind kind = LLVMGetTypeKind(original);
  Type *element = typed_type(typing, LLVMGetElementType(original));
  bool is_boolean = element->kind == LLVMIntegerTypeKind && element->size == 1;
  if (is_boolean || element->kind == LLVMPointerTypeKind ||
      (kind == LLVMVectorTypeKind && (count < 2 || count > 4) && count != AIR_MATRIX_ELEMENTS)) {
    return refuse_type(typing, original);
  }
  return add_type(typing, (Type){.kind = kind, .size = count, .element = element});
}

static Type *convert_type(Typing *typing, LLVMTypeRef original) {
  LLVMTypeKind kind = LLVMGetTypeKind(original);
  switch (kind) {
  case LLVMVoidTypeKind:
    return add_type(typing, (Type){.kind = kind});
  case LLVMHalfTypeKind:
    return add_type(typing, (Type){.kind = kind, .size = 16});
  case LLVMFloatTypeKind:
    return add_type(typing, (Type){.kind = kind, .size = 32});
  case LLVMIntegerTypeKind:
    return is_usual_width(LLVMGetIntTypeWidth(original))
               ? add_type(typing, (Type){.kind = kind, .size = LLVMGetIntTypeWidth(original)})
               : refuse_type(typing, original);
  case LLVMPointerTypeKind:
    return LLVMGetPointerAddressSpace(original) < SPACE_COUNT
               ? typed_pointer(typing, byte_type(typing), LLVMGetPointerAddressSpace(original))
               : refuse_type(typing, original);
  case LLVMArrayTypeKind:
    return convert_sequence(typing, original, LLVMGetArrayLength2(original));
  case LLVMVectorTypeKind:
    return convert_sequence(typing, original, LLVMGetVectorSize(original));
  default:
    return refuse_type(typing, original);
  }
}

Type *typed_type(Typing *typing, LLVMTypeRef original) {
  Type *type = map_get_pointer(&typing->counterparts, original);
  if (!type) {
    type = convert_type(typing, original);
    map_set_pointer(&typing->counterparts, original, type);
  }
  return type;
}

static bool is_same_signature(const Type *left, const Type *right) {
  size_t count = left->parameters.count;
  return left->element == right->element && count == right->parameters.count &&
         (count == 0 || memcmp((const void *)left->parameters.items,
                               (const void *)right->parameters.items, count * sizeof(Type *)) == 0);
}

// Apple's compiler wants its own functions declared with the real pointee: the type of what they
// give, or else of what they store.
static Type *accessed_type(const Type *signature) {
  if (signature->element->kind != LLVMVoidTypeKind) {
    return signature->element;
  }
  FOR_EACH (parameter, signature->parameters) {
    if ((*parameter)->kind != LLVMPointerTypeKind) {
      return *parameter;
    }
  }
  return NULL;
}

static void restore_pointees(Typing *typing, Type *signature) {
  Type *pointee = accessed_type(signature);
  FOR_EACH (parameter, signature->parameters) {
    if (pointee && (*parameter)->kind == LLVMPointerTypeKind) {
      *parameter = typed_pointer(typing, pointee, (*parameter)->space);
    }
  }
}

Type *typed_signature(Typing *typing, LLVMValueRef function) {
  LLVMTypeRef original = LLVMGlobalGetValueType(function);
  if (LLVMIsFunctionVarArg(original)) {
    refuse_type(typing, original);
  }
  Type signature = {.kind = LLVMFunctionTypeKind,
                    .element = typed_type(typing, LLVMGetReturnType(original))};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    PUSH(signature.parameters, typed_type(typing, LLVMTypeOf(LLVMGetParam(function, i))));
  }
  if (LLVMIsDeclaration(function)) {
    restore_pointees(typing, &signature);
  }
  FOR_EACH (known, typing->function_types) {
    if (is_same_signature(*known, &signature)) {
      return *known;
    }
  }
  Type *type = add_type(typing, signature);
  PUSH(typing->function_types, type);
  return type;
}
