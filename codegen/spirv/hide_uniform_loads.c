// A driver for CPUs keeps one result for a whole block if a load's address is the same in all its
// threads. That is wrong if one of them stores there meanwhile, which needs no race in the program:
// a compiler may have all threads make a load that the program has only one of them make.
#include "codegen/spirv/passes.h"
#include "ir/builtins.h"
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/waits.h"

static LLVMValueRef build_varying_zero(LLVMBuilderRef builder, LLVMModuleRef module) {
  enum { MORE_THAN_ANY_INDEX = 1024 };
  LLVMValueRef index =
      build_call(builder, builtin_declare(module, builtin_named("thread_index_x")), NULL);
  return LLVMBuildUDiv(builder, index, constant_i32(MORE_THAN_ANY_INDEX), "");
}

void spirv_hide_uniform_loads(LLVMValueRef kernel) {
  if (!has_instruction(kernel, waits_for_block)) {
    return;
  }
  Values loads = find_loads_racing_between_barriers(kernel);
  Divergence divergence = find_divergence(kernel, &(Values){0});
  FOR_EACH (load, loads) {
    LLVMValueRef address = accessed_address(*load);
    if (!map_has(&divergence.values, address)) {
      LLVMBuilderRef builder = build_before(*load);
      LLVMValueRef zero = build_varying_zero(builder, LLVMGetGlobalParent(kernel));
      LLVMSetOperand(*load, 0, build_byte_offset(builder, address, zero));
    }
  }
}
