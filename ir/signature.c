// The layout of kernel arguments.
#include "ir/signature.h"

#include "support/text.h"

const Type *type_underlying(const Type *type) {
  while (type->kind == TYPE_ALIAS || type->kind == TYPE_QUALIFIED) {
    type = type->inner;
  }
  return type;
}

void signature_lay_out(Signature *signature) {
  uint64_t end = 0;
  uint64_t largest_alignment = 1;
  FOR_EACH (parameter, signature->parameters) {
    // A typedef may ask for more alignment than its type has, and then device code relies on it.
    uint64_t alignment = type_underlying(parameter->type)->alignment;
    alignment = parameter->type->alignment > alignment ? parameter->type->alignment : alignment;
    parameter->offset = align_up(end, alignment);
    end = parameter->offset + parameter->type->size;
    largest_alignment = alignment > largest_alignment ? alignment : largest_alignment;
  }
  signature->argument_bytes = end;
  signature->argument_alignment = largest_alignment;
}

const Signature *signature_find(const Signatures *signatures, const char *name) {
  FOR_EACH (signature, *signatures) {
    if (equal(signature->name, name)) {
      return signature;
    }
  }
  return NULL;
}
