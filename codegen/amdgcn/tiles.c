// Which matrix units a processor has, and what CDNA's need where a wavefront's two warps may part.
#include "codegen/amdgcn/passes.h"
#include "ir/emit.h"
#include "ir/waits.h"

// CDNA 1 keeps sums in registers that LLVM cannot reserve for a whole wavefront, and gfx1250 has
// other shapes.
const char *amdgcn_library_for_tiles(const Target *target) {
  static const struct {
    const char *feature, *library;
  } UNITS[] = {{"gfx1250-insts", NULL},
               {"gfx12-insts", "rdna4"},
               {"gfx11-insts", "rdna3"},
               {"gfx90a-insts", "cdna"}};
  for (size_t i = 0; i < LENGTH(UNITS); i++) {
    if (amdgcn_has_feature(target->processor, UNITS[i].feature)) {
      return UNITS[i].library;
    }
  }
  return NULL;
}

enum { MATRIX_OPERANDS = 3 };

static bool is_mfma(Value value) {
  return value && LLVMIsAInstruction(value) && starts_with(intrinsic_of(value), "amdgcn.mfma.");
}

static bool leads_to_another(Value product) {
  Value user = only_user(product);
  return is_mfma(product) && is_mfma(user) &&
         LLVMGetInstructionParent(user) == LLVMGetInstructionParent(product);
}

// LLVM gives registers of their own to the values between these two intrinsics.
static void run_in_whole_wavefront(Value product) {
  build_before(product);
  for (unsigned i = 0; i < MATRIX_OPERANDS; i++) {
    Value operand = LLVMGetOperand(product, i);
    if (!leads_to_another(operand)) {
      LLVMSetOperand(
          product, i,
          EMIT_INTRINSIC("amdgcn.set.inactive", operand, LLVMGetPoison(LLVMTypeOf(operand))));
    }
  }
  if (!leads_to_another(product)) {
    build_before(LLVMGetNextInstruction(product));
    Value result = EMIT_INTRINSIC("amdgcn.strict.wwm", product);
    LLVMReplaceAllUsesWith(product, result);
    LLVMSetOperand(result, 0, product);
  }
}

// MFMA writes all 64 lanes, whichever are active. LLVM does not allow for that, and may keep the
// values of the warp that is elsewhere in the same registers.
void amdgcn_protect_absent_warps(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values products = find_instructions(function, is_mfma);
    if (products.count == 0) {
      continue;
    }
    Values loads = find_loads_racing_between_barriers(function);
    Divergence divergence = find_divergence(function, &loads);
    FOR_EACH (product, products) {
      if (map_has(&divergence.blocks, LLVMGetInstructionParent(*product))) {
        run_in_whole_wavefront(*product);
      }
    }
  }
}
