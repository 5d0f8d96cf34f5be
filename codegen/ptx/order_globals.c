// PTX needs a variable before the initialisers that name it. Where the module has it later, LLVM
// brings it forward in an order that depends on addresses, and the output changes from run to run.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"
#include "support/map.h"

static void place_after_dependencies(LLVMValueRef constant, Map *seen) {
  if (!constant || LLVMIsAFunction(constant) || !map_add(seen, constant)) {
    return;
  }
  if (LLVMIsAGlobalVariable(constant)) {
    place_after_dependencies(LLVMGetInitializer(constant), seen);
    llvm_move_global_to_end(constant);
    return;
  }
  for (unsigned i = 0; i < operand_count(constant); i++) {
    place_after_dependencies(LLVMGetOperand(constant, i), seen);
  }
}

void ptx_order_globals(Unit *unit) {
  Values globals = {0};
  FOR_EACH_GLOBAL (global, unit->module) {
    PUSH(globals, global);
  }
  Map seen = {0};
  FOR_EACH (global, globals) {
    place_after_dependencies(*global, &seen);
  }
}
