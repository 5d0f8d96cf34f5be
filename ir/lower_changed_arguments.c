// A struct argument lies in memory that all threads share and none may write. A kernel that changes
// one, or lets its address go where that cannot be ruled out, gets a copy on its stack.
// Other functions get one on targets whose calls cannot make it.
#include "ir/passes.h"
#include "ir/pointers.h"

static void copy_to_stack(LLVMValueRef function, unsigned index, LLVMTypeRef type) {
  LLVMValueRef parameter = LLVMGetParam(function, index);
  unsigned alignment = parameter_alignment(function, index);
  LLVMValueRef copy =
      LLVMBuildAlloca(build_before(first_instruction(function)), type, name_of(parameter));
  LLVMSetAlignment(copy, alignment);
  LLVMBuilderRef builder = build_before(after_stack_objects(function));
  // A target's stack may have a space of its own.
  LLVMReplaceAllUsesWith(parameter, LLVMBuildPointerCast(builder, copy, pointer_type(), ""));
  LLVMBuildMemCpy(builder, copy, alignment, parameter, alignment,
                  constant_i64(size_of(function, type)));
}

void lower_changed_arguments(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    for (unsigned i = 0; is_kernel(function) && i < LLVMCountParams(function); i++) {
      LLVMTypeRef type = by_value_type(function, i);
      if (type && !is_only_read(LLVMGetParam(function, i))) {
        copy_to_stack(function, i, type);
      }
    }
  }
}

void lower_by_value_calls(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    for (unsigned i = 0; !is_kernel(function) && i < LLVMCountParams(function); i++) {
      LLVMTypeRef type = by_value_type(function, i);
      if (type) {
        copy_to_stack(function, i, type);
        remove_parameter_attribute(function, i, "byval");
        FOR_EACH_USE (call, function) {
          remove_parameter_attribute(LLVMGetUser(call), i, "byval");
        }
      }
    }
  }
}
