// Marks the `__device__` and `__constant__` variables in the IR, and gives those that the host can
// reach a symbol that every target can spell.
#include "frontend/passes.h"

Variables mark_variables(Unit *unit, const Variables *annotated) {
  Variables exported = {0};
  FOR_EACH (variable, *annotated) {
    LLVMValueRef global = LLVMGetNamedGlobal(unit->module, variable->symbol);
    if (!global || LLVMIsThreadLocal(global)) {
      continue;
    }
    if (variable->is_in_constant_memory) {
      LLVMSetGlobalConstant(global, true);
      LLVMSetSection(global, CONSTANT_SECTION);
    }
    if (!variable->is_fixed && !variable->is_ambiguous && variable->type->size > 0) {
      variable->symbol = plain_symbol(VARIABLE_PREFIX, variable->name);
      rename_value(global, variable->symbol);
      LLVMSetExternallyInitialized(global, true);
      PUSH(exported, *variable);
    }
  }
  return exported;
}
