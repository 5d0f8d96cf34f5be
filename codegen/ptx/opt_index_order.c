// In `blockIdx.x * blockDim.x`, ptxas gives a uniform register to the factor that is read first. A
// short kernel ends some 60 ns sooner if that is the block's index.
#include "codegen/ptx/passes.h"
#include "ir/emit.h"

static bool reads_register(Value instruction, const char *name) {
  const char *suffix = after_prefix(intrinsic_of(instruction), "nvvm.read.ptx.sreg.");
  return suffix && starts_with(suffix, name);
}

static void order_indices_in(LLVMBasicBlockRef block) {
  Value first_size = NULL;
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (!first_size && reads_register(instruction, "ntid.")) {
      first_size = instruction;
    } else if (first_size && reads_register(instruction, "ctaid.")) {
      LLVMInstructionRemoveFromParent(instruction);
      LLVMInsertIntoBuilder(build_before(first_size), instruction);
    }
  }
}

void ptx_order_indices(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_BLOCK (block, function) {
      order_indices_in(block);
    }
  }
}
