// Gives threadgroup variables their addresses, and lists the constant tables.
#include "tests/metal/translator/translator.h"

// Apple's compiler may give one an initial value, which nothing promises to honour.
static void place_in_threadgroup(Description *description, LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  unsigned alignment =
      LLVMGetAlignment(global) ? LLVMGetAlignment(global) : alignment_of(global, type);
  uint64_t size = size_of(global, type);
  uint64_t end = align_up(description->threadgroup_bytes, alignment) + size;
  if (end > EXECUTOR_THREADGROUP_BYTES || alignment > EXECUTOR_THREADGROUP_BYTES ||
      description->variable_count == MAX_THREADGROUP_VARIABLES) {
    refuse("the kernel's threadgroup memory exceeds the %d bytes that there are",
           EXECUTOR_THREADGROUP_BYTES);
  }
  description->threadgroup_bytes = end;
  uint64_t address = threadgroup_address(description->variable_count, alignment);
  description->variables[description->variable_count++] = (Table){address, size};
  LLVMReplaceAllUsesWith(global, LLVMConstIntToPtr(constant_i64(address), LLVMTypeOf(global)));
  LLVMDeleteGlobal(global);
}

// A name of the module's must not stand for one of the host's, such as memcpy.
static void make_private(LLVMValueRef global) {
  rename_value(global, format("module.%s", name_of(global)));
  LLVMSetLinkage(global, LLVMInternalLinkage);
}

void place_variables(Translation *translation) {
  Values tables = {0};
  FOR_EACH_GLOBAL (global, translation->module) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    if (LLVMIsDeclaration(global)) {
      refuse("the variable %s is not defined", name_of(global));
    } else if (space == SPACE_THREADGROUP) {
      place_in_threadgroup(&translation->description, global);
    } else if (space == SPACE_CONSTANT && LLVMIsGlobalConstant(global)) {
      make_private(global);
      LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
      PUSH(tables, LLVMConstPtrToInt(global, integer_type(64)));
      PUSH(tables, constant_i64(size_of(global, LLVMGlobalGetValueType(global))));
      translation->description.table_count++;
    } else if (LLVMGetFirstUse(global) || !starts_with(name_of(global), "llvm.") ||
               LLVMGetArrayLength2(LLVMGlobalGetValueType(global)) > 0) {
      refuse("%s is neither a constant table nor in threadgroup memory", name_of(global));
    }
  }
  FOR_EACH_FUNCTION (function, translation->module) {
    if (!LLVMIsDeclaration(function)) {
      make_private(function);
    }
  }
  add_export(translation->module, TABLES_SYMBOL,
             LLVMConstArray2(integer_type(64), tables.items, tables.count));
}
