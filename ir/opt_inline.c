// Inlines much more than a CPU compiler would. On a GPU a call costs the callee its knowledge of
// address spaces, and puts the caller's arrays and structs in slow memory.
#include "ir/limits.h"
#include "ir/passes.h"
#include "support/map.h"

enum {
  // A larger function is inlined only into a single caller, which keeps the growth of code linear.
  MAX_COPIED_INSTRUCTIONS = 2000,
  // A caller that would grow past the first keeps its calls of functions larger than the second.
  MAX_GROWN_INSTRUCTIONS = MAX_INLINED_SIZE / 5,
  SMALL_INSTRUCTIONS = 20,
};

typedef struct {
  Map costs;  // of a call of each function, in instructions
  Map copied; // the functions that this pass has chosen to copy into several callers
} Plan;

static void keep_calls(Plan *plan, LLVMValueRef caller) {
  FOR_EACH_INSTRUCTION (instruction, caller) {
    LLVMValueRef callee = direct_callee(instruction);
    if (callee && map_has(&plan->copied, callee) &&
        map_get(&plan->costs, callee) > SMALL_INSTRUCTIONS) {
      remove_attribute(callee, "alwaysinline");
      map_set(&plan->costs, callee, 1);
    }
  }
}

static uint64_t decide(Plan *plan, LLVMValueRef function);

static uint64_t measure(Plan *plan, LLVMValueRef function) {
  uint64_t size = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    LLVMValueRef callee = direct_callee(instruction);
    size += callee ? decide(plan, callee) : 1;
  }
  return size < MAX_INLINED_SIZE ? size : MAX_INLINED_SIZE;
}

// Decides for a function and its callees, and returns what a call of it will cost.
static uint64_t decide(Plan *plan, LLVMValueRef function) {
  if (LLVMIsDeclaration(function) || !map_add(&plan->costs, function)) {
    return LLVMIsDeclaration(function) ? 1 : map_get(&plan->costs, function);
  }
  uint64_t size = measure(plan, function);
  if (size > MAX_GROWN_INSTRUCTIONS) {
    keep_calls(plan, function);
    size = measure(plan, function);
  }
  if (!is_kernel(function) && !has_attribute(function, "noinline") &&
      !has_attribute(function, "alwaysinline")) {
    if (only_user(function)) {
      add_attribute(function, "alwaysinline");
    } else if (size <= MAX_COPIED_INSTRUCTIONS) {
      add_attribute(function, "alwaysinline");
      map_add(&plan->copied, function);
    }
  }
  map_set(&plan->costs, function, has_attribute(function, "alwaysinline") ? size : 1);
  return map_get(&plan->costs, function);
}

void opt_inline(Unit *unit) {
  Plan plan = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    decide(&plan, function);
  }
  inline_marked(unit);
}
