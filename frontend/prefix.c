// Renames kernels and variables for --prefix. It comes last, so that errors use the source's names.
#include "frontend/frontend.h"

void frontend_add_prefix(Translation *translation, const char *prefix) {
  const Signatures *kernels = &translation->interface.kernels;
  // One kernel may have the name that another is to get.
  LLVMValueRef *functions = NEW(LLVMValueRef, kernels->count);
  for (size_t i = 0; i < kernels->count; i++) {
    functions[i] = LLVMGetNamedFunction(translation->module, kernels->items[i].name);
    rename_value(functions[i], "");
  }
  FOR_EACH (kernel, *kernels) {
    kernel->name = format("%s%s", prefix, kernel->name);
    LLVMValueRef holder = find_global(translation->module, kernel->name);
    if (holder) {
      rename_value(holder, format("source.%s", kernel->name));
    }
    rename_value(functions[kernel - kernels->items], kernel->name);
  }
  FOR_EACH (variable, translation->interface.variables) {
    variable->name = format("%s%s", prefix, variable->name);
  }
}
