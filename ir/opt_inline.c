// Inlines much more than a CPU compiler would. On a GPU a call costs the callee its knowledge of
// address spaces, and puts the caller's arrays and structs in slow memory.
#include "ir/passes.h"
#include "support/map.h"

// A larger function is inlined only into a single caller, which keeps the growth of code linear.
enum { MAX_COPIED_INSTRUCTIONS = 2000 };

// Decides for a function and its callees, and returns what a call of it will cost in instructions.
static uint64_t decide(LLVMValueRef function, Map *costs) {
  if (LLVMIsDeclaration(function) || !map_add(costs, function)) {
    return LLVMIsDeclaration(function) ? 1 : map_get(costs, function);
  }
  uint64_t size = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    LLVMValueRef callee = direct_callee(instruction);
    size += callee ? decide(callee, costs) : 1;
  }
  if (!is_kernel(function) && !has_attribute(function, "noinline") &&
      (size <= MAX_COPIED_INSTRUCTIONS || only_user(function))) {
    add_attribute(function, "alwaysinline");
  }
  map_set(costs, function, has_attribute(function, "alwaysinline") ? size : 1);
  return map_get(costs, function);
}

void opt_inline(Unit *unit) {
  Map costs = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    decide(function, &costs);
  }
  run_llvm_pipeline(unit, "always-inline,globaldce");
}
