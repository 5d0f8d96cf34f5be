// Which library a GPU gets for tiles, and which loads can be ldmatrix. A test at run time will do,
// but its branches keep ptxas from mixing the loads with the products.
#include "codegen/ptx/device/tiles/ampere.h"
#include "codegen/ptx/passes.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/polynomial.h"

#include <gpucc/device/constants.h>

enum { AMPERE = 80 };

const char *ptx_library_for_tiles(const Target *target) {
  return ptx_capability(target) < AMPERE ? "volta" : "ampere";
}

static bool is_multiple(Algebra *algebra, Value value, uint64_t factor) {
  Polynomial polynomial = polynomial_of(algebra, value);
  return trailing_zeros_of_terms(algebra, &polynomial) >= (unsigned)__builtin_ctzll(factor) &&
         polynomial.constant % factor == 0;
}

static bool is_question(Value instruction) {
  return calls_function(instruction, SUITS_LDMATRIX_SYMBOL);
}

static Value find_answer(Algebra *algebra, Value question) {
  Value address = LLVMGetOperand(question, 0);
  if (all_origins_are(address, is_outside_shared)) {
    return LLVMConstNull(LLVMTypeOf(question));
  }
  bool is_suited =
      all_origins_are(address, is_shared_variable) &&
      is_multiple(algebra, address, __GPUCC_TILE_ALIGNMENT) &&
      is_multiple(algebra, LLVMGetOperand(question, 1), __GPUCC_TILE_ALIGNMENT / sizeof(uint16_t));
  return is_suited ? LLVMConstAllOnes(LLVMTypeOf(question)) : NULL;
}

static Value emit_test(Value question) {
  build_before(question);
  Value address = LLVMGetOperand(question, 0);
  Value is_shared = emit_intrinsic("nvvm.isspacep.shared", LLVMTypeOf(question), &address, 1);
  Value step = emit_with_constant(LLVMMul, LLVMGetOperand(question, 1), sizeof(uint16_t));
  Value both = emit_binary(LLVMOr, step, emit_cast(LLVMPtrToInt, address, LLVMTypeOf(step)));
  Value excess = emit_with_constant(LLVMAnd, both, __GPUCC_TILE_ALIGNMENT - 1);
  return emit_binary(LLVMAnd, is_shared, emit_compare_with(LLVMIntEQ, excess, 0));
}

// Returns whether there was a question.
static bool answer_questions(Unit *unit, bool is_last_chance) {
  if (!LLVMGetNamedFunction(unit->module, SUITS_LDMATRIX_SYMBOL)) {
    return false;
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    Algebra algebra = {.function = function};
    Values questions = find_instructions(function, is_question);
    FOR_EACH (question, questions) {
      Value answer = find_answer(&algebra, *question);
      if (answer || is_last_chance) {
        replace_instruction(*question, answer ? answer : emit_test(*question));
      }
    }
  }
  return true;
}

void ptx_choose_tile_loads_early(Unit *unit) {
  answer_questions(unit, false);
}

void ptx_choose_tile_loads(Unit *unit) {
  if (answer_questions(unit, true) && unit->settings->optimization > 0) {
    run_llvm_pipeline(unit, "function(simplifycfg,early-cse," INSTCOMBINE ",adce)");
  }
}
