// Defines the maths builtins: with libdevice where there is a toolkit, and otherwise with libclc.
#include "codegen/machine.h"
#include "codegen/ptx/passes.h"
#include "codegen/ptx/toolkit.h"
#include "ir/builtins.h"

// What `nvcc --use_fast_math` computes with the hardware's approximations.
static const char *const FAST_FUNCTIONS[] = {"cosf", "exp10f", "expf", "log10f", "log2f",
                                             "logf", "powf",   "sinf", "tanf",   "tanhf"};

static void link_libdevice(Build *build, const Toolkit *toolkit) {
  build->maths = "libdevice";
  if (!build->unit.settings->fast_math) {
    ptx_opt_sincos(&build->unit);
  }
  bool is_needed = false;
  FOR_EACH_FUNCTION (function, build->unit.module) {
    const Builtin *builtin = builtin_of_function(function);
    if (builtin && builtin->effect == EFFECT_MATHS) {
      bool is_fast = build->unit.settings->fast_math && IS_AMONG(builtin->name, FAST_FUNCTIONS);
      const char *name = format("__nv_%s%s", is_fast ? "fast_" : "", builtin->name);
      LLVMValueRef namesake = LLVMGetNamedFunction(build->unit.module, name);
      if (namesake && LLVMGetLinkage(namesake) == LLVMInternalLinkage) {
        rename_value(namesake, format("%s.own", name));
      }
      rename_value(function, name);
      is_needed = true;
    }
  }
  if (is_needed) {
    link_library_file(&build->unit, toolkit->libdevice);
  }
}

// The instruction came with sm_75.
static void avoid_fast_tanh(Build *build) {
  static const char *const LACKING[] = {"sm_70", "sm_72"};
  LLVMModuleRef module = build->unit.module;
  LLVMValueRef fast = LLVMGetNamedFunction(module, BUILTIN_PREFIX "fast_tanhf");
  if (fast && IS_AMONG(build->target->processor, LACKING)) {
    LLVMReplaceAllUsesWith(fast, builtin_declare(module, builtin_named("tanhf")));
    LLVMDeleteFunction(fast);
  }
}

void ptx_link_maths(Build *build) {
  const Toolkit *toolkit = toolkit_find(build->options);
  avoid_fast_tanh(build);
  link_maths_library(&build->unit, "ptx-intrinsics");
  if (toolkit) {
    link_libdevice(build, toolkit);
  } else {
    // In this order, the portable functions are built on the hardware's elementary ones.
    build->maths = "libclc";
    link_maths_library(&build->unit, "maths");
    link_maths_library(&build->unit, "ptx-elementary");
    link_maths_library(&build->unit, "elementary");
  }
}
