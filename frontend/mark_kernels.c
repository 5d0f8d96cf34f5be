// Checks that each kernel is one that a launcher can call, and marks it in the IR.
#include "frontend/passes.h"

#include <string.h>

// A wider vector is passed one way or another depending on the host compiler's flags.
enum { MAX_VECTOR_BYTES = 16 };

enum { MAX_BLOCK_THREADS = 1024 };

static bool is_nameless(const Type *type) {
  while (type->kind == TYPE_POINTER || type->kind == TYPE_QUALIFIED || type->kind == TYPE_ARRAY) {
    type = type->inner;
  }
  return (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) && *type->name == '\0';
}

static const char *why_not_passable(const Type *type) {
  if (is_nameless(type)) {
    return "has a type that the host cannot name; give the struct or union a tag or a typedef";
  }
  type = type_underlying(type);
  if (type->size == 0) {
    return "has size 0";
  }
  if (type->kind == TYPE_VECTOR && type->size > MAX_VECTOR_BYTES) {
    return "is a vector of more than 16 bytes; pass a struct with an array instead";
  }
  if (type->kind == TYPE_VECTOR && equal(type_underlying(type->inner)->name, "bool")) {
    return "is a vector of 'bool', which host compilers do not have";
  }
  if (type->kind != TYPE_STRUCT && type->kind != TYPE_UNION && type->kind != TYPE_ENUM) {
    if (strstr(type->name, "long double")) {
      return "is a 'long double', which device code does not have";
    }
    if (strstr(type->name, "_BitInt(")) {
      return "is a '_BitInt', which host compilers do not agree how to pass";
    }
  }
  return NULL;
}

static void mark_kernel(LLVMModuleRef module, Signature *kernel) {
  LLVMValueRef function = LLVMGetNamedFunction(module, kernel->name);
  if (!function || LLVMIsDeclaration(function)) {
    report_error(kernel->location, "kernel '%s' cannot be overloaded, renamed or 'extern inline'",
                 kernel->name);
    return;
  }
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  if (LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind) {
    report_error(kernel->location, "kernel '%s' must return void", kernel->name);
  }
  if (LLVMIsFunctionVarArg(type)) {
    report_error(kernel->location, "kernel '%s' cannot be variadic", kernel->name);
  }
  if (kernel->max_block_threads > MAX_BLOCK_THREADS || kernel->min_resident_blocks > INT32_MAX) {
    report_error(kernel->location,
                 "the __launch_bounds__ of kernel '%s' must be a number of threads up to %d, and "
                 "then if you wish a number of blocks",
                 kernel->name, MAX_BLOCK_THREADS);
  }
  FOR_EACH (parameter, kernel->parameters) {
    const char *reason = why_not_passable(parameter->type);
    if (reason) {
      report_error(parameter->location, "parameter '%s' of kernel '%s' %s", parameter->name,
                   kernel->name, reason);
      return;
    }
  }
  signature_lay_out(kernel);
  add_attribute(function, KERNEL_ATTRIBUTE);
}

void mark_kernels(Unit *unit, const Signatures *kernels) {
  FOR_EACH (kernel, *kernels) {
    mark_kernel(unit->module, kernel);
  }
}
