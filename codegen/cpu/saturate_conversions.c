// On a GPU, converting a float that is out of an integer's range gives the nearest integer, and a
// NaN gives 0. Kernels come to rely on that, and so does libclc, which indexes tables with the
// result. LLVM has an intrinsic for it, but does not vectorise that on x86.
#include "codegen/cpu/kernel.h"
#include "ir/emit.h"

void cpu_saturate_conversions(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = LLVMTypeOf(instruction);
      if (converts_to_integer(instruction) &&
          (type == integer_type(32) || type == integer_type(64))) {
        Value plain = build_plain_conversion(instruction);
        replace_instruction(instruction, emit_saturation(instruction, plain, LLVMConstNull(type)));
      }
    }
  }
}
