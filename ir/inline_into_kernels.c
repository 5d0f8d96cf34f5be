// Some things can be lowered only in a kernel's own body.
#include "ir/passes.h"
#include "support/map.h"

typedef struct {
  bool (*test)(LLVMValueRef function);
  Map verdicts;
} Inliner;

static bool must_inline(Inliner *inliner, LLVMValueRef function) {
  if (!function || LLVMIsDeclaration(function) || is_kernel(function)) {
    return false;
  }
  if (!map_has(&inliner->verdicts, function)) {
    bool verdict = inliner->test(function);
    FOR_EACH_INSTRUCTION (instruction, function) {
      verdict = verdict || must_inline(inliner, direct_callee(instruction));
    }
    map_set(&inliner->verdicts, function, verdict);
  }
  return map_get(&inliner->verdicts, function);
}

void inline_into_kernels(Unit *unit, bool (*test)(LLVMValueRef function)) {
  Inliner inliner = {.test = test};
  FOR_EACH_FUNCTION (function, unit->module) {
    if (must_inline(&inliner, function)) {
      force_inline(function);
    }
  }
  inline_marked(unit);
}
