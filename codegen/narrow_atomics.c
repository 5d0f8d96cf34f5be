// LLVM's code generators for GPUs widen a narrow atomic update to a word, and then reason that a
// word cannot touch a smaller variable.
#include "codegen/machine.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

static bool has_room_for_word(LLVMValueRef origin) {
  return !LLVMIsAGlobalVariable(origin) || LLVMIsDeclaration(origin) ||
         size_of(origin, LLVMGlobalGetValueType(origin)) >= sizeof(uint32_t);
}

void hide_small_variable(LLVMValueRef instruction, const char *copy, const char *constraints) {
  bool is_update = LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
  if (is_update && llvm_accessed_bytes(instruction) < sizeof(uint32_t) &&
      !all_origins_are(accessed_address(instruction), has_room_for_word)) {
    LLVMValueRef address = LLVMBuildPointerCast(build_before(instruction),
                                                accessed_address(instruction), pointer_type(), "");
    LLVMSetOperand(
        instruction, 0,
        build_assembly(instruction, function_type("p", "p"), copy, constraints, &address));
  }
}
