// Which address spaces each generic pointer may be in.
#ifndef CODEGEN_AIR_INFER_SPACES_H
#define CODEGEN_AIR_INFER_SPACES_H

#include "ir/emit.h"
#include "support/map.h"

// A bit for each space, with SPACE_PRIVATE for the stack. SPACE_GENERIC's stands for null.
typedef unsigned Spaces;
enum { MAY_BE_NULL = 1 << SPACE_GENERIC };

static inline bool is_one(Spaces spaces) {
  return (spaces & (spaces - 1)) == 0;
}

bool is_generic_type(LLVMTypeRef type);

static inline bool is_generic(Value value) {
  return is_generic_type(LLVMTypeOf(value));
}

// Takes basic IR. The keys are the generic pointers that are instructions or parameters, and the
// functions that return one.
Map infer_spaces(LLVMModuleRef module);

// Of any pointer.
Spaces spaces_of(const Map *inferred, Value pointer);

#endif
