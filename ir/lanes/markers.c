// The markers that the two stages share, and the form of function that they take.
#include "ir/bridge.h"
#include "ir/lanes/lanes.h"
#include "ir/loops.h"
#include "ir/passes.h"

static const char *const NAMES[] = {[MARKER_ANY] = "gpucc.lanes.any",
                                    [MARKER_AGREED] = AGREED_NAME,
                                    [MARKER_MASK] = "gpucc.lanes.mask",
                                    [MARKER_REQUIRED] = "gpucc.lanes.required"};

Marker marker_of(LLVMValueRef instruction) {
  for (Marker marker = MARKER_ANY; marker < LENGTH(NAMES); marker++) {
    if (calls_function(instruction, NAMES[marker])) {
      return marker;
    }
  }
  return NOT_A_MARKER;
}

LLVMValueRef emit_marker(Marker marker, LLVMValueRef condition) {
  LLVMTypeRef boolean = integer_type(1);
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(the_builder())));
  LLVMValueRef function =
      declare_function(module, NAMES[marker], LLVMFunctionType(boolean, &boolean, 1, false));
  llvm_mark_without_visible_memory(function);
  return build_call(the_builder(), function, &condition);
}

bool is_harmless_in_any_lane(LLVMValueRef instruction) {
  return LLVMIsAPHINode(instruction) || marker_of(instruction) != NOT_A_MARKER ||
         llvm_is_pure_and_speculatable(instruction);
}

static bool is_hint(LLVMValueRef instruction) {
  return calls_intrinsic(instruction, "llvm.lifetime.") ||
         calls_intrinsic(instruction, "llvm.assume") ||
         calls_intrinsic(instruction, "llvm.experimental.noalias.scope.decl");
}

void drop_hints(LLVMValueRef function) {
  Values hints = find_instructions(function, is_hint);
  FOR_EACH (hint, hints) {
    LLVMInstructionEraseFromParent(*hint);
  }
}

const char *prepare_for_lanes(Unit *unit, LLVMValueRef function) {
  run_llvm_function_pipeline(unit, function,
                             "lower-switch,unreachableblockelim,mergereturn,loop-simplify,lcssa");
  if (!llvm_sort_blocks_by_loops(function)) {
    return "has a loop with more than one way in";
  }
  LLVMBasicBlockRef *joins = NEW(LLVMBasicBlockRef, LLVMCountBasicBlocks(function));
  llvm_post_dominators(function, joins);
  FOR_EACH_BLOCK (block, function) {
    if (!*joins++ && !LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
      return "may trap, or loop for ever";
    }
  }
  return NULL;
}
