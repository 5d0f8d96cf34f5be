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

void ptx_link_maths(Build *build) {
  const Toolkit *toolkit = toolkit_find(build->options);
  if (toolkit) {
    link_libdevice(build, toolkit);
  } else {
    link_library(&build->unit, "ptx-maths");
    link_portable_maths(build);
  }
}
