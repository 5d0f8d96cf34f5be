// For --check: lists the variables that a kernel can reach, so that the runtime knows their bounds.
#include "codegen/cpu/kernel.h"

static LLVMValueRef describe(LLVMValueRef variable, CpuObjectKind kind, LLVMValueRef start) {
  LLVMValueRef members[] = {
      constant_string(LLVMGetGlobalParent(variable), source_name_of(variable)), constant_i64(kind),
      start, constant_i64(size_of(variable, LLVMGlobalGetValueType(variable)))};
  return LLVMConstStructInContext(llvm_context(), members, LENGTH(members), false);
}

LLVMValueRef cpu_describe_globals(LLVMModuleRef module) {
  Values globals = {0};
  FOR_EACH_GLOBAL (global, module) {
    if (!is_shared_variable(global)) {
      PUSH(globals, global);
    }
  }
  FOR_EACH (global, globals) {
    // Otherwise the linker could give two of them one address.
    LLVMSetUnnamedAddress(*global, LLVMNoUnnamedAddr);
    *global = describe(*global, LLVMIsGlobalConstant(*global) ? CPU_CONSTANT : CPU_GLOBAL,
                       LLVMConstPtrToInt(*global, integer_type(64)));
  }
  // As the initialiser of an exported variable, the list keeps its variables from being dropped.
  LLVMValueRef list =
      add_constant(module, LLVMConstStructInContext(llvm_context(), globals.items,
                                                    (unsigned)globals.count, false));
  LLVMSetLinkage(list, LLVMExternalLinkage);
  return list;
}

LLVMValueRef cpu_describe_objects(const CpuKernel *kernel, LLVMValueRef globals) {
  Values objects = {0};
  Reach reach = reach_of(kernel->step);
  uint64_t *offsets = NEW(uint64_t, reach.shared_variables.count);
  lay_out_shared(&reach, offsets);
  FOR_EACH (variable, reach.shared_variables) {
    PUSH(objects,
         describe(*variable, LLVMIsDeclaration(*variable) ? CPU_DYNAMIC_SHARED : CPU_SHARED,
                  constant_i64(*offsets++)));
  }
  LLVMValueRef list = LLVMGetInitializer(globals);
  for (unsigned i = 0; i < LLVMCountStructElementTypes(LLVMTypeOf(list)); i++) {
    PUSH(objects, LLVMGetAggregateElement(list, i));
  }
  LLVMModuleRef module = LLVMGetGlobalParent(kernel->step);
  LLVMValueRef items =
      LLVMConstStructInContext(llvm_context(), objects.items, (unsigned)objects.count, false);
  LLVMValueRef members[] = {add_constant(module, items), constant_i64(objects.count)};
  return add_constant(module,
                      LLVMConstStructInContext(llvm_context(), members, LENGTH(members), false));
}
