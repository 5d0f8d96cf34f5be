// LLVM's standard pipeline. Threads' indices and the builtins that wait stay whole during it,
// because the analysis of waits that follows must recognise them.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"
#include "ir/builtins.h"
#include "ir/waits.h"

// There is no instruction that converts to a wider integer.
enum { SATURATING_BITS = 32 };

// The optimiser would know this of the target's own intrinsics.
static void bound_thread_indices(LLVMModuleRef module) {
  static const char RANGE[] = "range";
  const uint64_t least = 0;
  const uint64_t limit = AMDGCN_MAX_BLOCK_THREADS;
  LLVMAttributeRef range = LLVMCreateConstantRangeAttribute(
      llvm_context(), LLVMGetEnumAttributeKindForName(RANGE, sizeof RANGE - 1), 32, &least, &limit);
  for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
    LLVMValueRef index =
        LLVMGetNamedFunction(module, format(BUILTIN_PREFIX "%s", BUILTINS[axis].name));
    if (index) {
      LLVMAddAttributeAtIndex(index, LLVMAttributeReturnIndex, range);
    }
  }
}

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
  begin_pass("standard");
  bound_thread_indices(unit->module);
  machine_optimize(unit);
  if (!finish_pass(unit)) {
    return;
  }
  begin_pass("lower-waits");
  lower_waits(unit, WAITS_OF_THE_LIVING);
  amdgcn_guard_products(unit);
  amdgcn_place_objects(unit);
  if (finish_pass(unit)) {
    define_waits(build);
    refuse_large_shared_memory(build);
    lower_saturation(unit, SATURATING_BITS);
    amdgcn_avoid_faults(unit);
    state_needs(unit);
  }
}
