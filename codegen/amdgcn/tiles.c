// Which matrix units a processor has, and what they need where not all warps come to a product.
// Their instructions run in every lane, even if none is active.
#include "codegen/amdgcn/device/tiles/cdna.h"
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"
#include "ir/emit.h"
#include "ir/waits.h"

// CDNA 1 lacks the form for bfloat16, and gfx1250 has other shapes.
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

static bool is_product(Value instruction) {
  return starts_with(intrinsic_of(instruction), "amdgcn.wmma.") ||
         calls_function(instruction, MULTIPLY_ANYWHERE_SYMBOL);
}

// LLVM lets a wavefront run through a short block with no lane active, rather than jump over it,
// unless the block has assembly.
static void keep_jump_around(Value product) {
  build_assembly(product, function_type("v", ""), "", "", NULL);
}

static void guard_products(Value kernel, const Values *products) {
  Values loads = find_loads_racing_between_barriers(kernel);
  Divergence divergence = find_divergence(kernel, &loads);
  FOR_EACH (product, *products) {
    bool may_be_skipped = map_has(&divergence.blocks, LLVMGetInstructionParent(*product));
    bool is_wmma = !calls_function(*product, MULTIPLY_ANYWHERE_SYMBOL);
    if (is_wmma && may_be_skipped) {
      keep_jump_around(*product);
    } else if (!is_wmma && !may_be_skipped) {
      LLVMSetOperand(*product, operand_count(*product) - 1,
                     declare_function(LLVMGetGlobalParent(kernel), MULTIPLY_TOGETHER_SYMBOL,
                                      LLVMGetCalledFunctionType(*product)));
    }
  }
}

void amdgcn_guard_products(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values products = find_instructions(function, is_product);
    if (products.count > 0) {
      guard_products(function, &products);
    }
  }
  if (LLVMGetNamedFunction(unit->module, MULTIPLY_ANYWHERE_SYMBOL)) {
    link_library(unit, "tiles-cdna_products");
  }
}
