// Builds the targets, and makes of them the output that --emit asks for.
#include "driver/emit.h"

#include "codegen/codegen.h"
#include "driver/launchers.h"
#include "driver/pack.h"
#include "support/workers.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

typedef struct {
  const Compilation *compilation;
  size_t target;
} Task;

static bool build_target(const Compilation *compilation, size_t index, Build *build) {
  const Translation *translation = compilation->translations.items[index];
  const Target *target = &compilation->targets.items[index];
  if (!codegen_build(build, target, &compilation->options->codegen, translation->module,
                     &translation->interface.kernels)) {
    return false;
  }
  EmitKind emit = compilation->options->emit;
  if (emit == EMIT_IMAGE || (emit < EMIT_PORTABLE && build->entries.count > 0)) {
    target->backend->make_images(build);
  }
  return error_count() == 0;
}

static bool build_part(const void *context, Text *part) {
  const Task *task = context;
  Build build;
  if (!build_target(task->compilation, task->target, &build)) {
    return false;
  }
  pack_build(part, &task->compilation->interface.kernels, &build);
  return true;
}

static bool build_fatbin(const Compilation *compilation, Text *fatbin) {
  size_t count = compilation->targets.count;
  Task *tasks = NEW(Task, count);
  Job *jobs = NEW(Job, count);
  Text *parts = NEW(Text, count);
  for (size_t i = 0; i < count; i++) {
    const Target *target = &compilation->targets.items[i];
    tasks[i] = (Task){compilation, i};
    jobs[i] = (Job){format("the build for %s:%s", target->backend->name, target->processor),
                    build_part, &tasks[i], &parts[i]};
  }
  // Which passes have run is known only to the process that ran them.
  const Options *options = compilation->options;
  return run_jobs(jobs, count, options->codegen.settings.dump_after ? 1 : options->jobs) &&
         pack_fatbin(fatbin, compilation->sources.items[0].path, &compilation->interface, parts,
                     count);
}

static bool print_module(Text *text, LLVMModuleRef module, const Settings *settings) {
  if (!settings->debug) {
    LLVMStripModuleDebugInfo(module);
  }
  char *printed = LLVMPrintModuleToString(module);
  text_append(text, printed, strlen(printed));
  LLVMDisposeMessage(printed);
  return true;
}

static bool emit_packed(const Compilation *compilation, Text *text) {
  Text fatbin = {0};
  const Interface *interface = &compilation->interface;
  if (!build_fatbin(compilation, &fatbin)) {
    return false;
  }
  switch (compilation->options->emit) {
  case EMIT_OBJECT:
    return compile_launchers(text, interface, &fatbin);
  case EMIT_C:
    print_launchers_as_c(text, interface, &fatbin);
    return true;
  default:
    *text = fatbin;
    return true;
  }
}

static bool emit_one_target(const Compilation *compilation, Text *text) {
  Build build;
  if (!build_target(compilation, 0, &build)) {
    return false;
  }
  switch (compilation->options->emit) {
  case EMIT_LLVM:
    return print_module(text, build.unit.module, build.unit.settings);
  case EMIT_ASSEMBLY:
    build.target->backend->print_assembly(&build, text);
    return error_count() == 0;
  default:
    text_append(text, build.images.items[0].contents.bytes, build.images.items[0].contents.size);
    return true;
  }
}

static bool emit_main_output(const Compilation *compilation, Text *text) {
  const Options *options = compilation->options;
  if (options->emit == EMIT_PORTABLE) {
    return print_module(text, compilation->translations.items[0]->module,
                        &options->codegen.settings);
  }
  return (options->emit < EMIT_PORTABLE ? emit_packed : emit_one_target)(compilation, text);
}

bool emit_code(Compilation *compilation) {
  Output output = {.path = compilation->options->output};
  bool succeeded = emit_main_output(compilation, &output.contents);
  PUSH(compilation->outputs, output);
  return succeeded;
}
