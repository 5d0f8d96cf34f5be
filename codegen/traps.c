// OpenCL and Metal have no way to stop a kernel, so only the thread that traps ends.
#include "codegen/device/trap.h"
#include "codegen/handover.h"
#include "ir/bridge.h"

static bool is_trap(LLVMValueRef instruction) {
  return calls_intrinsic(instruction, "llvm.trap") ||
         calls_intrinsic(instruction, "llvm.debugtrap");
}

static bool has_trap(LLVMValueRef function) {
  return has_instruction(function, is_trap);
}

static void lower_trap(Unit *unit, LLVMValueRef trap) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(trap);
  llvm_split_block_before(trap, "trapped");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
  LLVMBuilderRef builder = build_at_end(block);
  build_call(builder, declare_function(unit->module, TRAP_FUNCTION, function_type("v", "")), NULL);
  LLVMBuildRetVoid(builder);
}

void lower_traps(Build *build) {
  inline_into_kernels(&build->unit, has_trap);
  FOR_EACH (entry, build->entries) {
    Values traps = find_instructions(entry->function, is_trap);
    FOR_EACH (trap, traps) {
      lower_trap(&build->unit, *trap);
    }
    if (traps.count > 0) {
      entry->flags |= FATBIN_REPORTS_TRAPS;
      run_llvm_function_pipeline(&build->unit, entry->function, "unreachableblockelim");
    }
  }
}
