// The table of builtins, and their declarations in IR.
#include "ir/builtins.h"

#include "ir/bridge.h"
#include "ir/llvm.h"

#include <string.h>

#define PARAMETERS_1(T) "(" #T " x)"
#define PARAMETERS_2(T) "(" #T " x, " #T " y)"
#define PARAMETERS_3(T) "(" #T " x, " #T " y, " #T " z)"
#define MATHS_ROW(name, T, bits, family, arity, intrinsic, description)                            \
  {name, #T, PARAMETERS_##arity(T), description, EFFECT_MATHS, bits, family, intrinsic},
#define MATHS_ROWS(family, ...)                                                                    \
  MATHS_ROW(family "f", float, 32, family, __VA_ARGS__)                                            \
  MATHS_ROW(family, double, 64, family, __VA_ARGS__)

#define BUILTIN(name, result, parameters, effect, description)                                     \
  {#name, #result, #parameters, description, EFFECT_##effect, 0, NULL, NULL},
#define MATHS(name, arity, description) MATHS_ROWS(#name, arity, NULL, description)
#define EXACT_MATHS(name, arity, intrinsic, description)                                           \
  MATHS_ROWS(#name, arity, "llvm." #intrinsic, description)

const Builtin BUILTINS[] = {
#include <gpucc/device/builtins.def>
};
const size_t BUILTIN_COUNT = LENGTH(BUILTINS);

const Builtin *builtin_named(const char *name) {
  for (size_t i = 0; i < BUILTIN_COUNT; i++) {
    if (equal(BUILTINS[i].name, name)) {
      return &BUILTINS[i];
    }
  }
  return NULL;
}

const Builtin *builtin_of_function(LLVMValueRef function) {
  const char *name = after_prefix(name_of(function), BUILTIN_PREFIX);
  return name ? builtin_named(name) : NULL;
}

const Builtin *builtin_of_call(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  return callee ? builtin_of_function(callee) : NULL;
}

// From a declaration such as "unsigned long x".
static LLVMTypeRef number_type(const char *declaration) {
  if (equal(declaration, "void")) {
    return LLVMVoidTypeInContext(llvm_context());
  }
  if (strstr(declaration, "float")) {
    return LLVMFloatTypeInContext(llvm_context());
  }
  if (strstr(declaration, "double")) {
    return LLVMDoubleTypeInContext(llvm_context());
  }
  return integer_type(strstr(declaration, "long") ? 64 : 32);
}

LLVMTypeRef builtin_type(const Builtin *builtin) {
  Strings parameters = split(builtin->parameters, ',');
  unsigned count = equal(builtin->parameters, "(void)") ? 0 : (unsigned)parameters.count;
  LLVMTypeRef *types = NEW(LLVMTypeRef, parameters.count);
  for (unsigned i = 0; i < count; i++) {
    types[i] = number_type(parameters.items[i]);
  }
  return LLVMFunctionType(number_type(builtin->result), types, count, false);
}

LLVMValueRef builtin_declare(LLVMModuleRef module, const Builtin *builtin) {
  if (builtin->intrinsic) {
    const char *name = format("%s.f%u", builtin->intrinsic, builtin->bits);
    return declare_function(module, name, builtin_type(builtin));
  }
  const char *name = format(BUILTIN_PREFIX "%s", builtin->name);
  LLVMValueRef function = declare_function(module, name, builtin_type(builtin));
  builtin_describe(function, builtin);
  return function;
}

void builtin_describe(LLVMValueRef function, const Builtin *builtin) {
  add_attribute(function, "nounwind");
  remove_attribute(function, "convergent");
  switch (builtin->effect) {
  case EFFECT_INDEX:
  case EFFECT_DEVICE:
  case EFFECT_PURE:
  case EFFECT_MATHS:
    llvm_mark_pure(function);
    break;
  case EFFECT_ACCESS:
  case EFFECT_LOG:
  case EFFECT_FENCE:
    break;
  case EFFECT_EXCHANGE:
    llvm_mark_without_visible_memory(function);
    add_attribute(function, "convergent");
    break;
  case EFFECT_BARRIER:
  case EFFECT_TILES:
    add_attribute(function, "convergent");
    break;
  }
}
