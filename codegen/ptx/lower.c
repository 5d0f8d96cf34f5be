// Portable IR to NVVM IR. LLVM's NVPTX pipeline then infers the address spaces.
#include "codegen/machine.h"
#include "codegen/ptx/passes.h"
#include "codegen/ptx/toolkit.h"
#include "ir/bridge.h"
#include "ir/builtins.h"

#include <ctype.h>

// What `nvcc --use_fast_math` computes with the hardware's approximations.
static const char *const FAST_FUNCTIONS[] = {"cosf", "exp10f", "expf", "log10f", "log2f",
                                             "logf", "powf",   "sinf", "tanf",   "tanhf"};

static bool is_symbol_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// A C name may have characters that PTX lacks, or be one of the few words that PTX reserves.
static const char *ptx_symbol(const char *name) {
  static const char *const RESERVED[] = {"_", "WARP_SZ", "function_name", "inlined_at"};
  Text symbol = {0};
  text_print(&symbol, "%s", IS_AMONG(name, RESERVED) ? "$" : "");
  for (const char *character = name; *character; character++) {
    if (is_symbol_character(*character)) {
      text_append(&symbol, character, 1);
    } else {
      text_print(&symbol, "$%02x", (unsigned char)*character);
    }
  }
  return symbol.bytes;
}

static void rename_internal(LLVMValueRef global) {
  if (LLVMGetLinkage(global) == LLVMInternalLinkage) {
    rename_value(global, ptx_symbol(name_of(global)));
  }
}

static void lower_kernels(Build *build) {
  FOR_EACH (entry, build->entries) {
    rename_value(entry->function, ptx_symbol(entry->signature->name));
    entry->symbol = format("%s", name_of(entry->function));
    Reach reach = reach_of(entry->function);
    entry->shared_bytes = lay_out_shared(&reach, NULL);
    LLVMSetFunctionCallConv(entry->function, LLVMPTXKernelCallConv);
  }
}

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

void ptx_lower(Build *build) {
  Unit *unit = &build->unit;
  lower_kernels(build);
  ptx_inline_odd_calls(unit);
  const Toolkit *toolkit = toolkit_find(build->options);
  if (toolkit) {
    link_libdevice(build, toolkit);
  } else {
    link_library(unit, "ptx-maths");
    link_portable_maths(build);
  }
  link_library(unit, "ptx-builtins");
  FOR_EACH_FUNCTION (function, unit->module) {
    rename_internal(function);
  }
  FOR_EACH_GLOBAL (global, unit->module) {
    rename_internal(global);
  }
  // libdevice asks about the architecture and the precision, and has code for every answer.
  run_llvm_pipeline(unit, "nvvm-reflect");
  if (unit->settings->debug) {
    // With DWARF sections in the PTX, ptxas would refuse to optimise.
    llvm_keep_only_line_directives(unit->module);
  }
}
