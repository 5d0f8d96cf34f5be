// Builds each kernel's entry point around its step function:
//
//   entry:  gpucc_cpu_run_blocks(launch, first, count, copy of the arguments, block)
//   block:  gpucc_cpu_schedule(thread, step)
//      or:  for (state = 0;;) switch (state) { case K: state = gpucc_cpu_run_in_step(..., K); }
//
// In the second form each state gets its own loop over the threads, with its own part of the step.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"
#include "ir/debug_info.h"
#include "ir/loops.h"

static LLVMBasicBlockRef add_block(LLVMValueRef function, const char *name) {
  return LLVMAppendBasicBlockInContext(llvm_context(), function, name);
}

static void build_schedule(const CpuKernel *kernel, LLVMValueRef function) {
  LLVMValueRef schedule = declare_function(LLVMGetGlobalParent(function), "gpucc_cpu_schedule",
                                           function_type("i", "pp"));
  LLVMValueRef arguments[] = {LLVMGetParam(function, 0), kernel->step};
  LLVMBuilderRef builder = build_at_end(add_block(function, ""));
  LLVMBuildRet(builder, build_call(builder, schedule, arguments));
}

static void build_run_in_step(const CpuKernel *kernel, LLVMValueRef function) {
  LLVMValueRef run = declare_function(LLVMGetGlobalParent(function), "gpucc_cpu_run_in_step",
                                      function_type("i", "ppi"));
  size_t count = kernel->states.count;
  LLVMBasicBlockRef *blocks = NEW(LLVMBasicBlockRef, count + 1);
  for (size_t i = 0; i <= count; i++) {
    blocks[i] = add_block(function, "state");
  }
  LLVMBasicBlockRef finished = add_block(function, "finished");
  LLVMBuildRet(build_at_end(finished), constant_i32(CPU_FINISHED));
  LLVMBasicBlockRef dispatch = add_block(function, "dispatch");
  LLVMBuilderRef builder = build_at_end(dispatch);
  LLVMValueRef next = LLVMBuildPhi(builder, integer_type(32), "next");
  LLVMValueRef choice = LLVMBuildSwitch(builder, next, finished, (unsigned)count);

  for (size_t i = 0; i <= count; i++) {
    LLVMValueRef state = constant_i32(i == 0 ? STATE_START : kernel->states.items[i - 1]);
    LLVMValueRef arguments[] = {LLVMGetParam(function, 0), kernel->step, state};
    builder = build_at_end(blocks[i]);
    LLVMValueRef result = build_call(builder, run, arguments);
    LLVMBuildBr(builder, dispatch);
    LLVMAddIncoming(next, &result, &blocks[i], 1);
    if (i > 0) {
      LLVMAddCase(choice, state, blocks[i]);
    }
  }
}

// No store can alias a copy on the stack, so the arguments stay in registers.
static LLVMValueRef build_argument_copy(LLVMBuilderRef builder, const Signature *signature,
                                        LLVMValueRef launch) {
  LLVMValueRef copy = LLVMBuildAlloca(
      builder, LLVMArrayType2(integer_type(8), signature->argument_bytes), "arguments");
  LLVMSetAlignment(copy, (unsigned)signature->argument_alignment);
  LLVMValueRef member =
      build_byte_offset(builder, launch, constant_i64(offsetof(CpuLaunch, arguments)));
  LLVMBuildMemCpy(builder, copy, 1, LLVMBuildLoad2(builder, pointer_type(), member, ""), 1,
                  constant_i64(signature->argument_bytes));
  return copy;
}

static void create_entry(LLVMModuleRef module, const CpuKernel *kernel) {
  const Signature *signature = kernel->entry->signature;
  LLVMValueRef run_block =
      add_internal_function(module, format("%s.block", signature->name), function_type("i", "p"));
  add_attribute(run_block, "alwaysinline");
  (kernel->is_in_step ? build_run_in_step : build_schedule)(kernel, run_block);

  // No C name has a dot, so this one cannot collide with the program's or the C library's.
  LLVMValueRef entry =
      add_internal_function(module, format("%s.entry", signature->name), function_type("i", "pll"));
  LLVMSetLinkage(entry, LLVMExternalLinkage);
  // This keeps LLVM's vectorisers out, which would take as long again as all the rest.
  if (kernel->is_fallback) {
    add_attribute(entry, "noimplicitfloat");
  }
  LLVMBuilderRef builder = build_at_end(add_block(entry, ""));
  LLVMValueRef launch = LLVMGetParam(entry, 0);
  LLVMValueRef arguments[] = {launch,
                              LLVMGetParam(entry, 1),
                              LLVMGetParam(entry, 2),
                              build_argument_copy(builder, signature, launch),
                              run_block,
                              constant_i32(kernel->lanes),
                              kernel->checked_objects ? kernel->checked_objects
                                                      : LLVMConstNull(pointer_type())};
  LLVMValueRef run =
      declare_function(module, "gpucc_cpu_run_blocks", function_type("i", "pllppip"));
  LLVMBuildRet(builder, build_call(builder, run, arguments));

  llvm_add_artificial_debug_scope(run_block, kernel->step);
  llvm_add_artificial_debug_scope(entry, kernel->step);
  kernel->entry->function = entry;
  kernel->entry->symbol = format("%s", name_of(entry));
}

// Between barriers, threads that share data without atomics are racing, so a loop over them has no
// dependence that must be kept. A stack object is different: all its iterations would use one.
static bool has_independent_threads(const CpuKernel *kernel) {
  return kernel->lanes == 1 && kernel->is_in_step && !kernel->has_atomics &&
         stack_bytes(kernel->step) == 0;
}

// The library's calls through pointers become direct as it is inlined, and the second round takes
// in what the first has revealed.
static void inline_loops(Unit *unit, const CpuKernel *kernels, size_t count) {
  run_llvm_pipeline(unit, "always-inline,always-inline,globaldce");
  for (const CpuKernel *kernel = kernels; kernel < kernels + count; kernel++) {
    if (has_independent_threads(kernel)) {
      llvm_mark_loops_parallel(kernel->entry->function, kernel->step);
    }
    add_attribute(kernel->step, "alwaysinline");
  }
  run_llvm_pipeline(unit, "always-inline,globaldce");
}

void cpu_create_entries(Unit *unit, const CpuKernel *kernels, size_t count) {
  for (size_t i = 0; i < count; i++) {
    create_entry(unit->module, &kernels[i]);
  }
  link_library(unit, "cpu-loops");
  link_library(unit, "cpu-scheduler");
  link_library(unit, "cpu-warp");
  link_library(unit, "cpu-checks");
  // One copy serves all kernels.
  LLVMValueRef release = LLVMGetNamedFunction(unit->module, "gpucc_cpu_release_lanes");
  if (release) {
    forbid_inline(release);
  }
  if (unit->settings->optimization > 0) {
    inline_loops(unit, kernels, count);
  }
}
