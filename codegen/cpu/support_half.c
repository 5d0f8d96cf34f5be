// What 16-bit floating point needs on a processor that has few instructions for it, or none.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"

// On AArch64, LLVM's minimum and maximum of bfloat16 let a signalling NaN through.
static void pass_over_nans(LLVMValueRef call) {
  for (unsigned i = 0; i < 2; i++) {
    LLVMBuilderRef builder = build_before(call);
    LLVMValueRef x = LLVMGetOperand(call, i);
    LLVMSetOperand(call, i,
                   LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, x, x, ""),
                                   LLVMGetOperand(call, 1 - i), x, ""));
  }
}

// The code generator's calls do not exist yet, so the helpers are asked for by name, and exported
// to keep the optimiser from dropping them.
static void link_helpers(Unit *unit) {
  static const char *const HELPERS[] = {"__extendhfsf2", "__truncsfhf2", "__truncdfhf2",
                                        "__truncsfbf2", "__truncdfbf2"};
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    declare_function(unit->module, HELPERS[i], function_type("v", ""));
  }
  link_library(unit, "cpu-half");
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, HELPERS[i]), LLVMExternalLinkage);
  }
}

void cpu_support_half(Unit *unit) {
  bool is_used = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      is_used |= involves_type(instruction, is_16_bit_float);
      if (calls_intrinsic(instruction, "llvm.minimumnum.") ||
          calls_intrinsic(instruction, "llvm.maximumnum.")) {
        pass_over_nans(instruction);
      }
    }
  }
  if (lower_narrow_fma(unit, is_16_bit_float)) {
    link_library(unit, "narrow_fma");
  }
  if (is_used) {
    link_helpers(unit);
  }
}
