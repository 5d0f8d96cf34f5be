// Compares what two parses have made of one function or variable.
#include "frontend/agreement.h"

#include "support/map.h"

// Each parse has its own copy of a struct's type.
static bool has_same_shape(LLVMTypeRef left, LLVMTypeRef right) {
  if (left == right || !left || !right) {
    return left == right;
  }
  LLVMTypeKind kind = LLVMGetTypeKind(left);
  unsigned count = LLVMGetNumContainedTypes(left);
  if (kind != LLVMGetTypeKind(right) || count != LLVMGetNumContainedTypes(right) ||
      (kind != LLVMStructTypeKind && kind != LLVMFunctionTypeKind &&
       (kind != LLVMArrayTypeKind || LLVMGetArrayLength2(left) != LLVMGetArrayLength2(right)))) {
    return false;
  }
  LLVMTypeRef *parts = NEW(LLVMTypeRef, (size_t)2 * count);
  LLVMGetSubtypes(left, parts);
  LLVMGetSubtypes(right, parts + count);
  for (unsigned i = 0; i < count; i++) {
    if (!has_same_shape(parts[i], parts[count + i])) {
      return false;
    }
  }
  return true;
}

static bool functions_agree(LLVMValueRef declared, LLVMValueRef defined) {
  LLVMTypeRef type = LLVMGlobalGetValueType(declared);
  // Before C23, `int f();` says nothing of the parameters. The calls are checked later.
  if (LLVMIsFunctionVarArg(type) && LLVMCountParams(declared) == 0) {
    return true;
  }
  bool agree = has_same_shape(type, LLVMGlobalGetValueType(defined));
  for (unsigned i = 0; agree && i < LLVMCountParams(declared); i++) {
    agree = has_same_shape(by_value_type(declared, i), by_value_type(defined, i));
  }
  return agree;
}

uint64_t stated_size(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  return LLVMTypeIsSized(type) ? size_of(variable, type) : 0;
}

static LLVMTypeRef element_type(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
    type = LLVMGetElementType(type);
  }
  return type;
}

// Clang gives a variable the type of its initial value, which may be a struct of its own making, so
// of a struct only the size can be compared. A flexible array member makes the definition larger.
static bool variables_agree(LLVMValueRef declared, LLVMValueRef defined) {
  if (element_type(declared) != element_type(defined) && !is_struct(element_type(declared)) &&
      !is_struct(element_type(defined))) {
    return false;
  }
  uint64_t size = stated_size(declared);
  return size == 0 || size == stated_size(defined) ||
         (size < stated_size(defined) && is_struct(LLVMGlobalGetValueType(declared)));
}

bool types_agree(LLVMValueRef declared, LLVMValueRef defined) {
  return LLVMGetValueKind(declared) == LLVMGetValueKind(defined) &&
         (LLVMIsAFunction(declared) ? functions_agree : variables_agree)(declared, defined);
}

// A string or a compound literal. Nothing else in its file can have its address.
static bool is_literal(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMPrivateLinkage ||
         starts_with(name_of(global), ".compoundliteral");
}

static bool is_defined_constant(LLVMValueRef global) {
  return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) &&
         !LLVMIsDeclaration(global);
}

static bool values_agree(LLVMValueRef left, LLVMValueRef right, Map *followed);

// A file keeps its own copy of a constant that differs, which may not have been settled yet.
static bool addresses_agree(LLVMValueRef left, LLVMValueRef right, Map *followed) {
  if (is_literal(left) || is_literal(right)) {
    return is_literal(left) && is_literal(right) && stated_size(left) == stated_size(right) &&
           values_agree(LLVMGetInitializer(left), LLVMGetInitializer(right), followed);
  }
  if (LLVMGetLinkage(left) == LLVMInternalLinkage || LLVMGetLinkage(right) == LLVMInternalLinkage ||
      !equal(name_of(left), name_of(right))) {
    return false;
  }
  return !is_defined_constant(left) || !is_defined_constant(right) || !map_add(followed, left) ||
         (types_agree(left, right) &&
          values_agree(LLVMGetInitializer(left), LLVMGetInitializer(right), followed));
}

static bool values_agree(LLVMValueRef left, LLVMValueRef right, Map *followed) {
  if (left == right || (LLVMIsNull(left) && LLVMIsNull(right))) {
    return true;
  }
  if (LLVMGetValueKind(left) != LLVMGetValueKind(right)) {
    return false;
  }
  if (LLVMIsAGlobalValue(left)) {
    return addresses_agree(left, right, followed);
  }
  bool is_same = operand_count(left) > 0 && operand_count(left) == operand_count(right);
  for (unsigned i = 0; is_same && i < operand_count(left); i++) {
    is_same = values_agree(LLVMGetOperand(left, i), LLVMGetOperand(right, i), followed);
  }
  return is_same;
}

bool has_same_value(LLVMValueRef left, LLVMValueRef right) {
  return values_agree(left, right, &(Map){0});
}
