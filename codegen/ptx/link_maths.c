// Defines the maths builtins: with libdevice where there is a toolkit, and otherwise with
// gpucc's portable libraries.
#include "codegen/machine.h"
#include "codegen/ptx/passes.h"
#include "codegen/ptx/toolkit.h"
#include "ir/builtins.h"

enum { FIRST_WITH_TANH = 75 };

// What `nvcc --use_fast_math` computes with the hardware's approximations.
static const char *const FAST_FUNCTIONS[] = {"cosf", "exp10f", "expf", "log10f", "log2f",
                                             "logf", "powf",   "sinf", "tanf"};

// libdevice's lose half their digits for a large argument, and its jn(2, 0) is a NaN.
static const char *const BESSEL_FUNCTIONS[] = {"j0", "j0f", "j1", "j1f", "jn", "jnf",
                                               "y0", "y0f", "y1", "y1f", "yn", "ynf"};

static void redirect(LLVMValueRef function, const char *name) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMValueRef namesake = LLVMGetNamedFunction(module, name);
  if (namesake && LLVMGetLinkage(namesake) == LLVMInternalLinkage) {
    rename_value(namesake, format("%s.own", name));
  }
  LLVMReplaceAllUsesWith(function,
                         declare_function(module, name, LLVMGlobalGetValueType(function)));
  LLVMDeleteFunction(function);
}

// Returns whether there was any builtin to redirect.
static bool redirect_to_libdevice(LLVMModuleRef module, bool allows_fast) {
  bool is_needed = false;
  FOR_EACH_FUNCTION (function, module) {
    const Builtin *builtin = builtin_of_function(function);
    if (builtin && builtin->effect == EFFECT_MATHS && !IS_AMONG(builtin->name, BESSEL_FUNCTIONS)) {
      bool is_fast = allows_fast && IS_AMONG(builtin->name, FAST_FUNCTIONS);
      redirect(function, format("__nv_%s%s", is_fast ? "fast_" : "", builtin->name));
      is_needed = true;
    }
  }
  return is_needed;
}

static void link_libdevice(Build *build, const Toolkit *toolkit) {
  Unit *unit = &build->unit;
  build->maths = "libdevice";
  if (!unit->settings->fast_math) {
    ptx_opt_sincos(unit);
  }
  bool is_needed = redirect_to_libdevice(unit->module, unit->settings->fast_math);
  link_maths_library(unit, "special");
  is_needed |= redirect_to_libdevice(unit->module, false);
  if (is_needed) {
    link_library_file(unit, toolkit->libdevice);
  }
}

static void replace_builtin(LLVMModuleRef module, const char *name, const char *replacement) {
  LLVMValueRef function = LLVMGetNamedFunction(module, format(BUILTIN_PREFIX "%s", name));
  if (function) {
    LLVMReplaceAllUsesWith(function, builtin_declare(module, builtin_named(replacement)));
    LLVMDeleteFunction(function);
  }
}

static void choose_tanh(Build *build) {
  if (ptx_capability(build->target) < FIRST_WITH_TANH) {
    replace_builtin(build->unit.module, "fast_tanhf", "tanhf");
  } else if (build->unit.settings->fast_math) {
    replace_builtin(build->unit.module, "tanhf", "fast_tanhf");
  }
}

void ptx_link_maths(Build *build) {
  Unit *unit = &build->unit;
  const Toolkit *toolkit = toolkit_find(build->options);
  choose_tanh(build);
  if (toolkit) {
    link_maths_library(unit, "ptx-intrinsics");
    link_libdevice(build, toolkit);
  } else {
    // In this order, the special functions are built on the hardware's approximations.
    link_maths_library(unit, "special");
    link_maths_library(unit, "ptx-intrinsics");
    link_maths_library(unit, "ptx-elementary");
    link_portable_maths(build);
  }
}
