// On a GPU, converting a float that is out of an integer's range gives the nearest integer, and a
// NaN gives 0. Kernels come to rely on that, and so does libclc, which indexes tables with the
// result. LLVM has an intrinsic for it, but does not vectorise that on x86.
#include "codegen/cpu/kernel.h"

#include <math.h>

static void saturate(LLVMValueRef conversion, bool is_signed) {
  LLVMTypeRef type = LLVMTypeOf(conversion);
  LLVMValueRef x = LLVMGetOperand(conversion, 0);
  unsigned bits = LLVMGetIntTypeWidth(type);
  uint64_t greatest = UINT64_MAX >> (64 - bits + is_signed);
  double range = ldexp(1, (int)(bits - is_signed));
  const struct {
    LLVMRealPredicate test;
    double bound;
    uint64_t result;
  } cases[] = {
      {LLVMRealOGE, range, greatest},
      {LLVMRealOLE, is_signed ? -range : 0, is_signed ? greatest + 1 : 0},
      {LLVMRealUNO, 0, 0},
  };

  LLVMBuilderRef builder = build_before(conversion);
  LLVMValueRef result = build_plain_conversion(conversion);
  for (size_t i = 0; i < LENGTH(cases); i++) {
    LLVMValueRef bound = LLVMConstReal(LLVMTypeOf(x), cases[i].bound);
    result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, cases[i].test, x, bound, ""),
                             LLVMConstInt(type, cases[i].result, false), result, "");
  }
  replace_instruction(conversion, result);
}

void cpu_saturate_conversions(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = LLVMTypeOf(instruction);
      if (converts_to_integer(instruction) &&
          (type == integer_type(32) || type == integer_type(64))) {
        saturate(instruction, converts_to_signed(instruction));
      }
    }
  }
}
