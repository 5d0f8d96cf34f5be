// Turns `restrict` parameters into alias scopes.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/passes.h"
#include "ir/pointers.h"
#include "ir/regions.h"
#include "support/map.h"

static Regions take_restricted(LLVMValueRef function) {
  Regions regions = {0};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    if (remove_parameter_attribute(function, i, RESTRICT_ATTRIBUTE)) {
      Region region = {0};
      PUSH(region.origins, LLVMGetParam(function, i));
      PUSH(regions, region);
    }
  }
  return regions;
}

// The promise holds for one call. Once a function is inlined into a loop, LLVM also applies its
// scopes from one iteration to the next, even across `noalias.scope.decl`, and so carries a stale
// value round `step(a, b); swap(a, b);`. A function whose address is taken may end up anywhere.
static bool may_be_called_in_loop(LLVMValueRef function, Map *seen) {
  if (!map_add(seen, function)) {
    return false;
  }
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (direct_callee(call) != function || is_in_loop(call) ||
        may_be_called_in_loop(function_of(call), seen)) {
      return true;
    }
  }
  return false;
}

static bool orders_memory(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  if (builtin) {
    return builtin->effect == EFFECT_BARRIER || builtin->effect == EFFECT_FENCE;
  }
  if (is_inline_assembly(instruction)) {
    return LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(instruction));
  }
  return llvm_is_atomic(instruction) && !llvm_is_relaxed(instruction);
}

// What a thread only reads through a restricted pointer, it does not write through another. Where
// nothing orders one thread after another, no other thread may write it either: that would be a
// race. So the memory is constant during the launch.
static bool threads_are_unordered(LLVMValueRef kernel) {
  Reach reach = reach_of(kernel);
  FOR_EACH (function, reach.functions) {
    FOR_EACH_INSTRUCTION (instruction, *function) {
      if (orders_memory(instruction)) {
        return false;
      }
    }
  }
  return true;
}

static void lower_restrict(const Unit *unit, bool in_kernels) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (LLVMIsDeclaration(function) || is_kernel(function) != in_kernels) {
      continue;
    }
    Regions regions = take_restricted(function);
    Map seen = {0};
    if (regions.count == 0 || may_be_called_in_loop(function, &seen)) {
      continue;
    }
    bool has_constant_inputs = in_kernels && threads_are_unordered(function);
    FOR_EACH (region, regions) {
      region->is_constant = has_constant_inputs && is_only_read(region->origins.items[0]);
    }
    separate_regions(function, &regions);
  }
}

void lower_restrict_in_functions(Unit *unit) {
  lower_restrict(unit, false);
}

void lower_restrict_in_kernels(Unit *unit) {
  lower_restrict(unit, true);
}
