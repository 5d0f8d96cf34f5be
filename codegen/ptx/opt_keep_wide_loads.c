// A `float4` is loaded member by member until late. Where one branch loads it whole and another its
// members, as in `if (is_aligned)`, LLVM would share the loads between the two, and forget the
// alignment. So in such a function they are joined first.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"

static bool is_part_of_wide_load(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && LLVMGetAlignment(value) > llvm_accessed_bytes(value);
}

static bool joins_wide_load_with_other(LLVMValueRef phi) {
  bool has_wide = false;
  bool has_other = false;
  for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    has_wide |= is_part_of_wide_load(value);
    has_other |= LLVMIsAInstruction(value) && !is_part_of_wide_load(value);
  }
  return has_wide && has_other;
}

static bool is_vector_load(LLVMValueRef instruction) {
  return LLVMIsALoadInst(instruction) &&
         LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind;
}

// LLVM would part one again if it saw that only its elements are used. A `freeze` costs nothing.
static void hide_uses_of_vectors(LLVMValueRef function) {
  Values loads = find_instructions(function, is_vector_load);
  FOR_EACH (load, loads) {
    LLVMValueRef frozen = LLVMBuildFreeze(build_before(LLVMGetNextInstruction(*load)), *load, "");
    LLVMReplaceAllUsesWith(*load, frozen);
    LLVMSetOperand(frozen, 0, *load);
  }
}

void ptx_keep_wide_loads(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (has_instruction(function, joins_wide_load_with_other)) {
      run_llvm_function_pipeline(unit, function, "load-store-vectorizer");
      hide_uses_of_vectors(function);
    }
  }
}
