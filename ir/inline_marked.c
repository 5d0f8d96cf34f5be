// Inlines what is marked for it, after working out how large that makes each function. A few lines
// of calls can double the size sixty times.
#include "ir/limits.h"
#include "ir/passes.h"
#include "support/activity.h"
#include "support/map.h"

#include <stdlib.h>

// No later pass could do without the inlining, so there is no way on.
static _Noreturn void refuse(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  bool is_inlined = callee && has_attribute(callee, "alwaysinline");
  report_error(location_of(instruction),
               "in %s, '%s' has more than %d instructions%s; divide it, or use loops",
               activity_at(0), name_of(function_of(instruction)), MAX_INLINED_SIZE,
               is_inlined ? " with the calls that must be inlined" : "");
  exit(EXIT_INPUT_FAULT);
}

static uint64_t inlined_size(LLVMValueRef function, Map *sizes) {
  if (!map_add(sizes, function)) {
    return map_get(sizes, function);
  }
  uint64_t size = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    LLVMValueRef callee = direct_callee(instruction);
    size += callee && has_attribute(callee, "alwaysinline") ? inlined_size(callee, sizes) : 1;
    if (size > MAX_INLINED_SIZE) {
      refuse(instruction);
    }
  }
  map_set(sizes, function, size);
  return size;
}

void inline_marked(Unit *unit) {
  Map sizes = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    inlined_size(function, &sizes);
  }
  run_llvm_pipeline(unit, "always-inline,globaldce");
}
