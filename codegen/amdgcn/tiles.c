// Which matrix units a processor has, and what they need where not all lanes are active.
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

static bool is_wmma(Value instruction) {
  return starts_with(intrinsic_of(instruction), "amdgcn.wmma.");
}

static bool is_mfma(Value instruction) {
  return calls_function(instruction, MULTIPLY_ANYWHERE_SYMBOL);
}

static bool is_operand(Value value, Value instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    if (LLVMGetOperand(instruction, i) == value) {
      return true;
    }
  }
  return false;
}

// Without assembly that uses its result, LLVM would sink RDNA 3's product into a branch that only
// some lanes take, and would let a wavefront run through a short block with no lane active rather
// than jump over it. The assembly comes late, to leave the scheduler free.
static void pin_to_block(Value product) {
  Value place = product;
  while (!is_operand(product, place) && !LLVMIsATerminatorInst(place)) {
    place = LLVMGetNextInstruction(place);
  }
  if (!is_wmma(place)) {
    LLVMTypeRef type = LLVMTypeOf(product);
    build_assembly(place, LLVMFunctionType(LLVMVoidTypeInContext(llvm_context()), &type, 1, false),
                   "", "v", &product);
  }
}

static void drop_needless_tests(Value kernel, const Values *products) {
  Values loads = find_loads_racing_between_barriers(kernel);
  Divergence divergence = find_divergence(kernel, &loads);
  FOR_EACH (product, *products) {
    if (!map_has(&divergence.blocks, LLVMGetInstructionParent(*product))) {
      LLVMSetOperand(*product, operand_count(*product) - 1,
                     declare_function(LLVMGetGlobalParent(kernel), MULTIPLY_TOGETHER_SYMBOL,
                                      LLVMGetCalledFunctionType(*product)));
    }
  }
}

void amdgcn_guard_products(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values wmmas = find_instructions(function, is_wmma);
    FOR_EACH (product, wmmas) {
      pin_to_block(*product);
    }
    Values mfmas = find_instructions(function, is_mfma);
    if (mfmas.count > 0) {
      drop_needless_tests(function, &mfmas);
    }
  }
  if (LLVMGetNamedFunction(unit->module, MULTIPLY_ANYWHERE_SYMBOL)) {
    link_library(unit, "tiles-cdna_products");
  }
}
