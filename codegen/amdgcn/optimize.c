// LLVM's standard pipeline, during which the builtins that wait stay whole, so that they can still
// be recognised after it.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"
#include "ir/builtins.h"
#include "ir/waits.h"

static bool lacks_builtins(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) && builtin_of_function(function)) {
      return true;
    }
  }
  return false;
}

// Even at -O0, what a library has for other processors must not reach the code generator.
#define DROP_DEAD_BRANCHES "function(instsimplify,simplifycfg)"

static void define_waits(Build *build) {
  Unit *unit = &build->unit;
  bool is_needed = lacks_builtins(unit->module);
  if (is_needed) {
    amdgcn_link_library(build, "amdgcn-waits");
    amdgcn_link_library(build, "amdgcn-builtins");
  }
  if (unit->settings->optimization == 0) {
    run_llvm_pipeline(unit, "always-inline,globaldce," DROP_DEAD_BRANCHES);
  } else if (is_needed) {
    run_llvm_pipeline(unit, "always-inline,globaldce,function(sroa,early-cse," INSTCOMBINE
                            ",simplifycfg,loop-mssa(licm),early-cse," INSTCOMBINE ",adce)");
  }
}

// Without `norecurse` a kernel would ask for a stack of unknown size. Without the attributor it
// would ask for queues, a heap and a buffer for calls to the host, which fails on some machines.
static void state_needs(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function)) {
      add_attribute(function, "norecurse");
    }
  }
  run_llvm_pipeline(unit, "amdgpu-attributor");
}

void amdgcn_optimize(Build *build) {
  Unit *unit = &build->unit;
  machine_optimize(unit);
  if (!finish_pass(unit, "standard")) {
    return;
  }
  lower_waits(unit, WAITS_OF_THE_LIVING);
  amdgcn_place_objects(unit);
  if (finish_pass(unit, "lower-waits")) {
    define_waits(build);
    refuse_large_shared_memory(build);
    amdgcn_avoid_faults(unit);
    state_needs(unit);
  }
}
