// Links and inlines the target's library for tiles.
#include "codegen/tiles.h"

#include "codegen/machine.h"
#include "ir/builtins.h"
#include "ir/pointers.h"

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

Values find_tile_loads(LLVMModuleRef module) {
  Values loads = {0};
  LLVMValueRef builtin = LLVMGetNamedFunction(module, BUILTIN_PREFIX "tile_load");
  if (builtin) {
    FOR_EACH_USE (use, builtin) {
      PUSH(loads, LLVMGetUser(use));
    }
  }
  return loads;
}

// The fastest loads need that, and few programs would think of asking for it.
static void align_shared_sources(LLVMModuleRef module) {
  Values loads = find_tile_loads(module);
  FOR_EACH (load, loads) {
    Origins origins = origins_of(LLVMGetOperand(*load, TILE_LOAD_ADDRESS));
    FOR_EACH (origin, origins) {
      if (is_shared_variable(*origin) && LLVMGetAlignment(*origin) < __GPUCC_TILE_ALIGNMENT) {
        LLVMSetAlignment(*origin, __GPUCC_TILE_ALIGNMENT);
      }
    }
  }
}

static bool calls_about_tiles(LLVMValueRef instruction) {
  return is_about_tiles(builtin_of_call(instruction));
}

static void mark_kernels(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (is_kernel(function) && reaches_instruction(function, calls_about_tiles)) {
      add_attribute(function, TILES_ATTRIBUTE);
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
  mark_kernels(unit->module);
  align_shared_sources(unit->module);
  const Backend *backend = build->target->backend;
  const char *own = backend->prepare_tiles ? backend->prepare_tiles(build) : NULL;
  if (own) {
    link_library(unit, format("tiles-%s", own));
  }
  link_library(unit, "tiles-plain");
  describe_builtins(unit->module);
  // Even at -O0, what a library has for other arguments must not reach a code generator.
  run_llvm_pipeline(unit, "always-inline,globaldce,"
                          "function(instsimplify,unreachableblockelim,sroa)");
}
