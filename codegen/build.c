// Takes a module through one back end's hooks, in the order that all of them share.
#include "codegen/codegen.h"

#include <llvm-c/DebugInfo.h>

#include <inttypes.h>

typedef struct {
  const char *reason;
  Location location;
} Refusal;

static Refusal find_refusal(const Target *target, const Signature *kernel, LLVMValueRef function) {
  const Backend *backend = target->backend;
  Reach reach = reach_of(function);
  FOR_EACH (reached, reach.functions) {
    FOR_EACH_INSTRUCTION (instruction, *reached) {
      const char *reason = backend->refuse(target, instruction);
      if (reason) {
        return (Refusal){reason, location_of(instruction)};
      }
    }
  }
  const struct {
    const char *what;
    uint64_t bytes, limit;
  } needs[] = {
      {"static shared memory", lay_out_shared(&reach, NULL), backend->max_static_shared_bytes},
      {"variables for each thread", stack_bytes(function), backend->max_stack_bytes},
  };
  for (size_t i = 0; i < LENGTH(needs); i++) {
    if (needs[i].bytes > needs[i].limit) {
      return (Refusal){format("it needs %" PRIu64 " bytes of %s, and the limit is %" PRIu64,
                              needs[i].bytes, needs[i].what, needs[i].limit),
                       kernel->location};
    }
  }
  return (Refusal){0};
}

// One name may stand for several processors, which lack the same things.
static void report_refusal(const Target *target, const Signature *kernel, Refusal refusal) {
  static Strings noted;
  if (target->is_named) {
    report_error(refusal.location, "kernel '%s' cannot be built for %s: %s", kernel->name,
                 target->name, refusal.reason);
    return;
  }
  const char *note =
      format("kernel '%s' is left out for %s: %s", kernel->name, target->name, refusal.reason);
  const char *key = format("%s:%s", kernel->location.file, note);
  if (!strings_contain(&noted, key)) {
    PUSH(noted, key);
    report_note(refusal.location, "%s", note);
  }
}

static void choose_kernels(Build *build, const Signatures *kernels) {
  FOR_EACH (kernel, *kernels) {
    LLVMValueRef function = LLVMGetNamedFunction(build->unit.module, kernel->name);
    Refusal refusal = find_refusal(build->target, kernel, function);
    if (refusal.reason) {
      report_refusal(build->target, kernel, refusal);
      LLVMDeleteFunction(function);
    } else {
      PUSH(build->entries, (Entry){.signature = kernel, .function = function});
    }
  }
  run_llvm_pipeline(&build->unit, "globaldce");
  if (!build->unit.settings->debug) {
    LLVMStripModuleDebugInfo(build->unit.module);
  }
}

bool codegen_build(Build *build, const Target *target, const CodegenOptions *options,
                   LLVMModuleRef portable, const Signatures *kernels) {
  report_progress("building for %s:%s", target->backend->name, target->processor);
  *build = (Build){.unit = {LLVMCloneModule(portable), &options->settings, NULL},
                   .target = target,
                   .options = options};
  choose_kernels(build, kernels);
  if (!finish_pass(&build->unit, "choose-kernels")) {
    return false;
  }

  const Backend *backend = target->backend;
  const struct {
    const char *name;
    void (*run)(Build *build);
  } hooks[] = {
      {"configure", backend->configure},
      {"lower", backend->lower},
      {"optimize", backend->optimize},
  };
  for (size_t i = 0; i < LENGTH(hooks); i++) {
    hooks[i].run(build);
    if (!finish_pass(&build->unit, hooks[i].name)) {
      return false;
    }
  }
  return true;
}
