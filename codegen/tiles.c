// Links and inlines the target's library for tiles.
#include "codegen/tiles.h"

#include "codegen/machine.h"
#include "ir/builtins.h"

#include <gpucc/device/constants.h>

static bool is_about_tiles(const Builtin *builtin) {
  return builtin && builtin->effect == EFFECT_TILES;
}

bool uses_tiles(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMGetFirstUse(function) && is_about_tiles(builtin_of_function(function))) {
      return true;
    }
  }
  return false;
}

// The fastest loads need that, and few programs would think of asking for it. Which variables they
// read is not known yet.
static void align_shared_variables(LLVMValueRef kernel) {
  Reach reach = reach_of(kernel);
  FOR_EACH (variable, reach.shared_variables) {
    if (size_of(*variable, LLVMGlobalGetValueType(*variable)) >=
            __GPUCC_TILE_SIZE * sizeof(uint16_t) &&
        LLVMGetAlignment(*variable) < __GPUCC_TILE_ALIGNMENT) {
      LLVMSetAlignment(*variable, __GPUCC_TILE_ALIGNMENT);
    }
  }
}

static bool calls_about_tiles(LLVMValueRef instruction) {
  return is_about_tiles(builtin_of_call(instruction));
}

static void prepare_kernels(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (is_kernel(function) && reaches_instruction(function, calls_about_tiles)) {
      add_attribute(function, TILES_ATTRIBUTE);
      align_shared_variables(function);
    }
  }
}

// The builtins that the libraries call come without the attributes that the front end gives them.
static void describe_builtins(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) && builtin_of_function(function)) {
      builtin_describe(function, builtin_of_function(function));
    }
  }
}

void define_tiles(Build *build) {
  Unit *unit = &build->unit;
  if (!uses_tiles(unit->module)) {
    return;
  }
  prepare_kernels(unit->module);
  const Backend *backend = build->target->backend;
  const char *own = backend->library_for_tiles ? backend->library_for_tiles(build->target) : NULL;
  if (own) {
    link_library(unit, format("tiles-%s", own));
  }
  link_library(unit, "tiles-plain");
  describe_builtins(unit->module);
  // Even at -O0, what a library has for other arguments must not reach a code generator.
  run_llvm_pipeline(unit, "always-inline,globaldce,"
                          "function(instsimplify,unreachableblockelim,sroa)");
}
