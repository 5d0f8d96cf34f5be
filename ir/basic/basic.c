// The order of the steps to basic IR.
#include "ir/basic.h"

#include "ir/basic/passes.h"

static void remove_unused_intrinsics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (LLVMGetIntrinsicID(function) && !LLVMGetFirstUse(function)) {
      LLVMDeleteFunction(function);
    }
  }
}

// Setting up one of LLVM's pipelines costs more than all of these passes do on a small kernel.
static void lower_switches(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_BLOCK (block, function) {
      if (LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block))) {
        run_llvm_pipeline(unit, "lower-switch");
        return;
      }
    }
  }
}

Value expand_intrinsic(Value instruction, const Expansion *expansions, size_t count) {
  const char *intrinsic = intrinsic_of(instruction);
  for (size_t i = 0; *intrinsic && i < count; i++) {
    if (equal(intrinsic, expansions[i].intrinsic)) {
      return expansions[i].expand(instruction, inputs_of(instruction).items);
    }
  }
  return NULL;
}

void lower_to_basic(Unit *unit) {
  static const Pass PASSES[] = {
      {.name = "remove-hints", .run = remove_hints},
      {.name = "lower-constants", .run = lower_constants},
      {.name = "lower-by-value-calls", .run = lower_by_value_calls},
      {.name = "lower-signatures", .run = lower_signatures},
      {.name = "lower-copies", .run = lower_copies},
      {.name = "split-composites", .run = split_composites},
      {.name = "promote-narrow-reals", .run = promote_narrow_reals},
      {.name = "call-library", .run = call_library},
      {.name = "lower-real-intrinsics", .run = lower_real_intrinsics},
      {.name = "split-bfloat16", .run = split_bfloat16},
      {.name = "lower-conversions", .run = lower_conversions},
      {.name = "lower-integer-intrinsics", .run = lower_integer_intrinsics},
      {.name = "lower-wide-division", .run = lower_wide_division},
      {.name = "lower-switches", .run = lower_switches},
      {.name = "lower-addresses", .run = lower_addresses},
      {.name = "split-integers", .run = split_integers},
      {.name = "lower-booleans", .run = lower_booleans},
      {.name = "lower-masks", .run = lower_masks},
      {.name = "lower-folded-constants", .run = lower_constants},
      {.name = "lower-null-pointers", .run = lower_null_pointers},
      {.name = "remove-unused-intrinsics", .run = remove_unused_intrinsics},
      {.name = "check-basic", .run = check_basic},
  };
  RUN_PASSES(unit, PASSES);
}
