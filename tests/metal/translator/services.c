// Builds calls of the executor.
#include "tests/metal/translator/translator.h"

const char *air_callee(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  return callee && LLVMIsDeclaration(callee) ? after_prefix(name_of(callee), "air.") : NULL;
}

LLVMValueRef add_export(LLVMModuleRef module, const char *name, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetAlignment(global, _Alignof(max_align_t));
  LLVMSetVisibility(global, LLVMProtectedVisibility);
  return global;
}

LLVMValueRef build_service(const Translation *translation, Service service, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++) {
    types[i] = LLVMTypeOf(arguments[i]);
  }
  LLVMValueRef index = constant_i64(service);
  LLVMValueRef place = LLVMConstGEP2(pointer_type(), translation->services, &index, 1);
  return LLVMBuildCall2(the_builder(), LLVMFunctionType(result, types, count, false),
                        LLVMBuildLoad2(the_builder(), pointer_type(), place, ""), arguments, count,
                        "");
}

void build_notice(const Translation *translation, Service service, uint64_t number) {
  LLVMValueRef argument = constant_i64(number);
  build_service(translation, service, LLVMVoidTypeInContext(llvm_context()), &argument, 1);
}

LLVMValueRef build_access(const Translation *translation, Service service, LLVMValueRef pointer,
                          LLVMValueRef size, unsigned alignment) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
  if (space > SPACE_THREADGROUP) {
    refuse("there is no address space %u", space);
  }
  LLVMValueRef arguments[] = {pointer, size, constant_i32(space), constant_i32(alignment)};
  return build_service(translation, service, LLVMTypeOf(pointer), arguments, LENGTH(arguments));
}
