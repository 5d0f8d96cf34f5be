// Portable IR to AMDGPU's. LLVM's pipeline then infers the address spaces.
#include "codegen/amdgcn/device/processor.h"
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"

static void define_fact(LLVMModuleRef module, const char *name, unsigned value) {
  LLVMValueRef fact = LLVMGetNamedFunction(module, name);
  if (fact) {
    FOR_EACH_USE (call, fact) {
      replace_instruction(LLVMGetUser(call), constant_i32(value));
    }
    LLVMDeleteFunction(fact);
  }
}

void amdgcn_link_library(Build *build, const char *name) {
  const AmdProcessor *processor = build->target->details;
  link_library(&build->unit, name);
  define_fact(build->unit.module, GENERATION_SYMBOL, processor->generation);
  define_fact(build->unit.module, WAVEFRONT_SIZE_SYMBOL, processor->has_32_lanes ? 32 : 64);
}

// The portable special functions fill in for ocml, and are built on its elementary ones.
static void link_maths(Build *build) {
  Unit *unit = &build->unit;
  if (unit->settings->fast_math) {
    link_maths_library(unit, "fast_math");
  }
  link_maths_library(unit, "amdgcn-maths");
  link_maths_library(unit, "special");
  link_maths_library(unit, "amdgcn-maths");
  link_maths_library(unit, "elementary");
  build->maths = "ocml";
}

static void lower_fma(Build *build) {
  const AmdProcessor *processor = build->target->details;
  bool has_half = processor->generation >= FIRST_WITH_HALF;
  if (lower_narrow_fma(&build->unit, has_half ? is_bfloat16_type : is_16_bit_float)) {
    link_library(&build->unit, "narrow_fma");
  }
}

static void redirect_clock(LLVMModuleRef module) {
  LLVMValueRef counter = LLVMGetNamedFunction(module, "llvm.readcyclecounter");
  if (counter) {
    LLVMReplaceAllUsesWith(counter, declare_function(module, CLOCK_SYMBOL, function_type("l", "")));
  }
}

// LLVM names a kernel's descriptor and its figures with a dot, as Clang does its static variables.
// The loader finds the rest by name, and nothing may take their place.
static void choose_symbol(LLVMValueRef global) {
  if (LLVMGetLinkage(global) != LLVMExternalLinkage) {
    rename_value(global, plain_symbol("gpucc_own_", name_of(global)));
  } else if (!LLVMIsDeclaration(global)) {
    LLVMSetVisibility(global, LLVMProtectedVisibility);
  }
}

void amdgcn_lower(Build *build) {
  Unit *unit = &build->unit;
  amdgcn_align_shared(build);
  link_log(build, "log");
  link_device_index(build);
  amdgcn_lower_atomics(unit);
  link_maths(build);
  lower_fma(build);
  redirect_clock(unit->module);
  amdgcn_link_library(build, "amdgcn-builtins");
  link_maths_library(unit, "integers");
  lower_by_value_calls(unit);
  amdgcn_place_objects(unit);
  FOR_EACH_FUNCTION (function, unit->module) {
    choose_symbol(function);
  }
  FOR_EACH_GLOBAL (global, unit->module) {
    choose_symbol(global);
  }
  amdgcn_lower_kernels(build);
}
