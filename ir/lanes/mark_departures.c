// A lane that has nothing more to do need never meet the others again. Its branch can stay a
// branch, and what follows keeps its loops, barriers and warp operations out of the masks' chains.
#include "ir/bridge.h"
#include "ir/lanes/shapes.h"

static bool only_returns(LLVMBasicBlockRef block) {
  Value terminator = LLVMGetBasicBlockTerminator(block);
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (instruction != terminator && !is_harmless_in_any_lane(instruction)) {
      return false;
    }
  }
  // No loop is endless, so this comes to an end.
  return LLVMIsAReturnInst(terminator) ||
         (!LLVMIsConditional(terminator) && only_returns(LLVMGetSuccessor(terminator, 0)));
}

// Afterwards the first successor is for the lanes that stay.
static Value mark_departure(Value branch) {
  build_before(branch);
  Value stays = LLVMGetCondition(branch);
  LLVMBasicBlockRef first = LLVMGetSuccessor(branch, 0);
  if (only_returns(first)) {
    stays = emit_not(stays);
    LLVMSetSuccessor(branch, 0, LLVMGetSuccessor(branch, 1));
    LLVMSetSuccessor(branch, 1, first);
    LLVMSetMetadata(branch, metadata_kind("prof"), NULL);
  }
  LLVMSetCondition(branch, emit_marker(MARKER_AGREED, stays));
  return LLVMGetCondition(branch);
}

Divergence mark_departures(Value kernel) {
  Values sources = find_instructions(kernel, differs_by_lane);
  Divergence dependent = find_dependents(kernel, &sources);
  Values departures = {0};
  FOR_EACH_BLOCK (block, kernel) {
    Value branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) == 2 && map_has(&dependent.values, LLVMGetCondition(branch)) &&
        (only_returns(LLVMGetSuccessor(branch, 0)) || only_returns(LLVMGetSuccessor(branch, 1)))) {
      PUSH(departures, mark_departure(branch));
    }
  }
  return settle_guards(kernel, &sources, departures);
}
