// Creates LLVM's target machines, and runs their code generators.
#include "codegen/machine.h"

#include "codegen/codegen.h"
#include "codegen/marks.h"
#include "ir/bridge.h"

#include <llvm-c/Target.h>

// "All" are those that make/build.mk links.
static void initialize_targets(void) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers(); // Even an empty asm statement is parsed.
}

static LLVMTargetMachineRef create_machine(const MachineChoice *choice, unsigned optimization) {
  initialize_targets();
  const char *complaint = llvm_set_options(choice->llvm_options.items, choice->llvm_options.count);
  if (complaint) {
    report_error(NOWHERE, "LLVM refuses an option: %s", complaint);
    return NULL;
  }
  LLVMTargetRef target = NULL;
  char *message = NULL;
  if (LLVMGetTargetFromTriple(choice->triple, &target, &message)) {
    report_error(NOWHERE, "LLVM cannot generate code for '%s': %s", choice->triple, message);
    LLVMDisposeMessage(message);
    return NULL;
  }
  static const LLVMCodeGenOptLevel LEVELS[] = {LLVMCodeGenLevelNone, LLVMCodeGenLevelLess,
                                               LLVMCodeGenLevelDefault, LLVMCodeGenLevelAggressive};
  return LLVMCreateTargetMachine(target, choice->triple, choice->processor, choice->features,
                                 LEVELS[optimization], LLVMRelocPIC, LLVMCodeModelDefault);
}

void machine_configure(Build *build, MachineChoice choice) {
  // 128-bit division and conversion would otherwise call the compiler's support library.
  PUSH_STRINGS(choice.llvm_options, "-expand-div-rem-bits=64", "-expand-fp-convert-bits=64");
  const Strings *users = &build->options->llvm_options;
  strings_extend(&choice.llvm_options, users->items, users->count);
  Unit *unit = &build->unit;
  unit->machine = create_machine(&choice, choice.is_unoptimized ? 0 : unit->settings->optimization);
  if (unit->machine) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->machine);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(unit->module, choice.triple);
  }
}

// Some targets infer address spaces within the pipeline, and some after it.
void machine_optimize(Unit *unit) {
  lower_absolute_addresses(unit);
  run_llvm_module_pipeline(unit, format("default<O%u>", unit->settings->optimization));
  lower_absolute_addresses(unit);
}

static bool emit(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type,
                 Text *output) {
  char *message = NULL;
  LLVMMemoryBufferRef buffer = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &buffer)) {
    report_error(NOWHERE, "LLVM cannot generate code: %s", message);
    LLVMDisposeMessage(message);
    return false;
  }
  text_append(output, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return error_count() == 0;
}

void machine_print_assembly(Build *build, Text *assembly) {
  const Unit *unit = &build->unit;
  if (!wants_marks(unit->module)) {
    emit(unit->machine, unit->module, LLVMAssemblyFile, assembly);
  } else if (!llvm_print_marked_assembly(unit->machine, unit->module, assembly)) {
    report_error(NOWHERE, "LLVM cannot print assembly for %s", build->target->name);
  }
}

void machine_emit_object(Build *build, Text *object) {
  emit(build->unit.machine, build->unit.module, LLVMObjectFile, object);
}

const char *host_triple(void) {
#ifdef __aarch64__
  return "aarch64-unknown-linux-gnu";
#else
  return "x86_64-unknown-linux-gnu";
#endif
}

// A launcher only stores its arguments and calls, so more optimisation would cost time for nothing.
bool codegen_host_object(LLVMModuleRef module, Text *object) {
  MachineChoice choice = {.triple = host_triple(), .processor = "", .features = ""};
  LLVMTargetMachineRef machine = create_machine(&choice, 0);
  return machine && emit(machine, module, LLVMObjectFile, object);
}
