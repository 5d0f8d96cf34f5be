// Calls of Metal's intrinsics, which to LLVM are ordinary functions, and of a kernel's inputs.
#include "codegen/air/passes.h"
#include "ir/bridge.h"

static Value call_by_name(const char *name, LLVMTypeRef result, const Values *arguments) {
  LLVMTypeRef *types = NEW(LLVMTypeRef, arguments->count);
  for (size_t i = 0; i < arguments->count; i++) {
    types[i] = LLVMTypeOf(arguments->items[i]);
  }
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(the_builder())));
  Value function = declare_function(
      module, name, LLVMFunctionType(result, types, (unsigned)arguments->count, false));
  add_attribute(function, "nounwind");
  return build_call(the_builder(), function, arguments->items);
}

Value air_call(const char *name, LLVMTypeRef result, const Values *arguments) {
  return call_by_name(format("air.%s", name), result, arguments);
}

Value air_pure_call(const char *name, LLVMTypeRef result, const Values *arguments) {
  Value call = air_call(name, result, arguments);
  llvm_mark_pure(direct_callee(call));
  return call;
}

const char *air_suffix(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
    return format("v%u%s", LLVMGetVectorSize(type), air_suffix(LLVMGetElementType(type)));
  }
  return format("%c%u", is_integer(type) ? 'i' : 'f', bits_in(type));
}

Value air_input_pointer(unsigned input, unsigned space) {
  Values arguments = {0};
  PUSH(arguments, constant_i32(input));
  Value call = call_by_name(format(INPUT_PREFIX "%u", space), pointer_type_in(space), &arguments);
  llvm_mark_pure(direct_callee(call));
  return call;
}

bool air_is_input(Value instruction) {
  Value callee = direct_callee(instruction);
  return callee && starts_with(name_of(callee), INPUT_PREFIX);
}
