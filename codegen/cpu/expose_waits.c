// A thread can be suspended only in the kernel's own body, and only there is its context known.
// So whatever waits, reads an index or touches shared memory is inlined, at every -O level.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/pointers.h"

#include <llvm-c/DebugInfo.h>

// Arrays that full unrolling turns into scalars can then be saved across a barrier one by one,
// which vectorises. None of these passes makes a barrier depend on more than it did.
static const char SIMPLIFY[] =
    "sroa,early-cse<memssa>," INSTCOMBINE ",simplifycfg,loop(loop-rotate,indvars),"
    "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,sroa,early-cse<memssa>"
    "," INSTCOMBINE ",simplifycfg";

// Before sm_70 the lanes of a warp ran in step, and much code still counts on that through
// `volatile`. Lanes that yield before each such access take turns too. Unlike on those GPUs, one
// that skips an access does not wait for the others.
static bool is_volatile_communication(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  return llvm_is_volatile(instruction) && !(address && all_origins_are(address, is_stack_object));
}

// In a loop, one of these may be waiting for another thread's store.
static bool may_observe_others(LLVMValueRef instruction) {
  return LLVMIsAFenceInst(instruction) ||
         (llvm_is_atomic(instruction) && LLVMGetFirstUse(instruction));
}

bool cpu_may_poll(LLVMValueRef instruction) {
  return is_volatile_communication(instruction) ||
         (may_observe_others(instruction) && is_in_loop(instruction));
}

static bool is_about_thread(const Builtin *builtin) {
  return builtin->effect != EFFECT_MATHS && builtin->effect != EFFECT_PURE &&
         builtin->effect != EFFECT_LOG && builtin->effect != EFFECT_DEVICE;
}

static bool needs_context(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    const Builtin *builtin = builtin_of_call(instruction);
    if ((builtin && is_about_thread(builtin)) || is_volatile_communication(instruction) ||
        may_observe_others(instruction) || calls_function(instruction, MULTIPLY_FUNCTION)) {
      return true;
    }
  }
  return reach_of(function).shared_variables.count > 0;
}

// No other thread may run between an access and its check.
static LLVMValueRef with_its_check(LLVMValueRef access) {
  LLVMValueRef earlier = LLVMGetPreviousInstruction(access);
  while (earlier && llvm_is_pure_and_speculatable(earlier)) {
    earlier = LLVMGetPreviousInstruction(earlier);
  }
  return earlier && calls_function(earlier, CHECK_FUNCTION) ? earlier : access;
}

static void insert_polls(LLVMValueRef kernel) {
  LLVMTypeRef type = function_type("v", "i");
  LLVMValueRef wait = constant_i32(WAIT_POLL);
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (cpu_may_poll(instruction)) {
      LLVMValueRef yield = declare_function(LLVMGetGlobalParent(kernel), YIELD_FUNCTION, type);
      build_call(build_before(with_its_check(instruction)), yield, &wait);
    }
  }
}

void cpu_expose_waits(Unit *unit, const CpuKernel *kernels, size_t count) {
  inline_into_kernels(unit, needs_context);
  for (const CpuKernel *kernel = kernels; kernel < kernels + count; kernel++) {
    cpu_number_convergence(kernel->entry->function);
  }
  if (unit->settings->check) {
    cpu_insert_checks(unit);
    if (!unit->settings->debug) {
      LLVMStripModuleDebugInfo(unit->module);
    }
  }
  if (LLVMGetNamedFunction(unit->module, MULTIPLY_FUNCTION)) {
    link_library(unit, "cpu-multiply");
  }
  link_library(unit, "cpu-builtins");
  link_library(unit, "memory");
  link_library(unit, "integers");
  run_llvm_pipeline(unit, "always-inline,globaldce");
  // Unreachable blocks would defy the analyses that follow. A kernel with vectors is simple
  // already, and only its loops over lanes could look like polling.
  for (const CpuKernel *kernel = kernels; kernel < kernels + count; kernel++) {
    if (kernel->lanes == 1) {
      run_llvm_function_pipeline(unit, kernel->entry->function,
                                 unit->settings->optimization > 0 ? SIMPLIFY
                                                                  : "sroa,unreachableblockelim");
      insert_polls(kernel->entry->function);
    }
  }
}
