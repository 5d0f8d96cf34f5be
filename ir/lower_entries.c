// For a target that gives a kernel its arguments and its shared memory each as one block.
#include "ir/bridge.h"
#include "ir/passes.h"

void read_arguments(LLVMValueRef kernel, const Signature *signature, LLVMBuilderRef builder,
                    LLVMValueRef block) {
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
    const Parameter *declared = &signature->parameters.items[i];
    LLVMValueRef parameter = LLVMGetParam(kernel, i);
    LLVMValueRef value = build_byte_offset(builder, block, constant_i64(declared->offset));
    if (!by_value_type(kernel, i)) {
      // A bool is one bit in a register, and a byte in memory.
      bool is_bool = LLVMTypeOf(parameter) == integer_type(1);
      value = LLVMBuildLoad2(builder, is_bool ? integer_type(8) : LLVMTypeOf(parameter), value, "");
      LLVMSetAlignment(value, (unsigned)type_underlying(declared->type)->alignment);
      value = is_bool ? LLVMBuildTrunc(builder, value, integer_type(1), "") : value;
    }
    rename_value(value, declared->name);
    LLVMReplaceAllUsesWith(parameter, value);
  }
}

uint64_t place_shared_variables(LLVMValueRef kernel, LLVMValueRef block) {
  Reach reach = reach_of(kernel);
  uint64_t *offsets = NEW(uint64_t, reach.shared_variables.count);
  uint64_t bytes = lay_out_shared(&reach, offsets);
  FOR_EACH (variable, reach.shared_variables) {
    llvm_expand_constant_users(*variable);
    LLVMBuilderRef builder = build_before(LLVMIsAInstruction(block) ? LLVMGetNextInstruction(block)
                                                                    : after_stack_objects(kernel));
    LLVMValueRef address = build_byte_offset(builder, block, constant_i64(*offsets++));
    replace_uses_in(kernel, *variable,
                    LLVMBuildPointerCast(builder, address, LLVMTypeOf(*variable), ""));
  }
  return bytes;
}
