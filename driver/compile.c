// The pipeline, from a source file to the contents of its outputs.
#include "driver/compile.h"

#include "codegen/codegen.h"
#include "driver/declarations.h"
#include "driver/depfile.h"
#include "driver/launchers.h"
#include "driver/pack.h"
#include "frontend/frontend.h"
#include "support/file.h"
#include "support/workers.h"

#include <llvm-c/DebugInfo.h>

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const Options *options;
  const char *input;
  const Outputs *outputs;
  Targets targets;
  Source source;
  ARRAY(const Translation *) translations; // one for each target; most often all the same
  Interface interface;                     // of all targets
  Strings headers;
} Compilation;

typedef struct {
  const Compilation *compilation;
  size_t target;
} Task;

static const char *default_output(const Options *options, const char *input) {
  static const char *const EXTENSIONS[] = {
      [EMIT_OBJECT] = "o", [EMIT_C] = "gpucc.c",  [EMIT_FATBIN] = "fatbin", [EMIT_PORTABLE] = "ll",
      [EMIT_LLVM] = "ll",  [EMIT_ASSEMBLY] = "s", [EMIT_IMAGE] = "bin"};
  const char *stem = equal(input, "-") ? "stdin" : path_without_extension(path_name(input));
  return format("%s.%s", stem, EXTENSIONS[options->emit]);
}

Outputs plan_outputs(const Options *options, const char *input) {
  const char *output = options->output ? options->output : default_output(options, input);
  Outputs outputs = {0};
  PUSH(outputs, (Output){.path = output});
  if (options->header) {
    PUSH(outputs, (Output){.path = options->header});
  }
  if (options->depfile.is_wanted) {
    const char *model = equal(output, "-") ? default_output(options, input) : output;
    const char *path = options->depfile.path;
    PUSH(outputs, (Output){.path = path ? path : format("%s.d", path_without_extension(model))});
  }
  return outputs;
}

static bool read_source(Compilation *compilation) {
  const char *input = compilation->input;
  Source *source = &compilation->source;
  *source = (Source){.path = equal(input, "-") ? "<stdin>" : input,
                     .flags = compilation->options->clang_flags};
  bool was_read = equal(input, "-") ? read_descriptor(STDIN_FILENO, &source->contents)
                                    : read_file(input, &source->contents);
  if (!was_read) {
    return report_error(NOWHERE, "cannot read '%s': %s", input, strerror(errno));
  }
  // Clang would complain of every byte of an object file given by mistake.
  if (source->contents.size > 0 && memchr(source->contents.bytes, '\0', source->contents.size)) {
    return report_error(NOWHERE, "'%s' is not C source in UTF-8: it has zero bytes", input);
  }
  return true;
}

static const Translation *translation_for(const Compilation *compilation, const char *macro) {
  FOR_EACH (earlier, compilation->translations) {
    if (translation_serves(*earlier, macro)) {
      return *earlier;
    }
  }
  Translation *translation = NEW(Translation, 1);
  Strings macros = target_macros();
  return frontend_translate(&compilation->source, &compilation->options->codegen.settings, macro,
                            &macros, translation)
             ? translation
             : NULL;
}

static bool translate(Compilation *compilation) {
  FOR_EACH (target, compilation->targets) {
    const Translation *translation = translation_for(compilation, target->backend->macro);
    if (!translation) {
      return false;
    }
    PUSH(compilation->translations, translation);
    FOR_EACH (file, translation->included_files) {
      if (!strings_contain(&compilation->headers, *file) &&
          !is_same_file(*file, compilation->source.path)) {
        PUSH(compilation->headers, *file);
      }
    }
  }
  return outputs_check(compilation->outputs, &compilation->headers);
}

static bool merge_signatures(Compilation *compilation) {
  FOR_EACH (translation, compilation->translations) {
    FOR_EACH (kernel, (*translation)->interface.kernels) {
      const Signature *known = signature_find(&compilation->interface.kernels, kernel->name);
      if (!known) {
        PUSH(compilation->interface.kernels, *kernel);
      } else if (known->parameters.items != kernel->parameters.items &&
                 !equal(describe_parameters(known), describe_parameters(kernel))) {
        return report_error(kernel->location,
                            "the parameters of kernel '%s' are different under %s; one launcher "
                            "serves all targets, so they must be the same",
                            kernel->name, (*translation)->macro);
      }
    }
  }
  if (compilation->interface.kernels.count == 0) {
    report_note((Location){.file = compilation->source.path},
                "this file has no __global__ function, so there is nothing to launch");
  }
  return check_argument_limits(&compilation->interface.kernels);
}

static const Variable *find_variable(const Variables *variables, const char *name) {
  FOR_EACH (variable, *variables) {
    if (equal(variable->name, name)) {
      return variable;
    }
  }
  return NULL;
}

static bool merge_variables(Compilation *compilation) {
  Variables *all = &compilation->interface.variables;
  FOR_EACH (translation, compilation->translations) {
    FOR_EACH (variable, (*translation)->interface.variables) {
      const Variable *known = find_variable(all, variable->name);
      if (!known) {
        PUSH(*all, *variable);
      } else if (known->type != variable->type &&
                 !equal(describe_type(known->type), describe_type(variable->type))) {
        return report_error(variable->location,
                            "the type of variable '%s' is different under %s; the host sees one "
                            "for all targets, so they must be the same",
                            variable->name, (*translation)->macro);
      }
    }
  }
  return true;
}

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
         pack_fatbin(fatbin, compilation->source.path, &compilation->interface, parts, count);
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

static bool emit_main_output(Compilation *compilation) {
  Text *text = &compilation->outputs->items[0].contents;
  const Options *options = compilation->options;
  if (options->emit == EMIT_PORTABLE) {
    return print_module(text, compilation->translations.items[0]->module,
                        &options->codegen.settings);
  }
  return (options->emit < EMIT_PORTABLE ? emit_packed : emit_one_target)(compilation, text);
}

static bool emit_header(Compilation *compilation) {
  const Options *options = compilation->options;
  return !options->header ||
         print_header(&compilation->outputs->items[1].contents, &compilation->interface,
                      options->header, &options->include_directories);
}

static bool emit_depfile(Compilation *compilation) {
  const Outputs *outputs = compilation->outputs;
  const DepfileOptions *options = &compilation->options->depfile;
  return !options->is_wanted ||
         print_depfile(
             &outputs->items[outputs->count - 1].contents, options, outputs->items[0].path,
             equal(compilation->input, "-") ? NULL : compilation->input, &compilation->headers);
}

bool compile(const Options *options, const char *input, const Outputs *outputs) {
  static bool (*const STEPS[])(Compilation *) = {
      read_source,      translate,   merge_signatures, merge_variables,
      emit_main_output, emit_header, emit_depfile};

  Compilation compilation = {
      .options = options, .input = input, .outputs = outputs, .targets = options->targets};
  if (options->emit >= EMIT_PORTABLE) {
    compilation.targets.count = 1;
  }
  for (size_t i = 0; i < LENGTH(STEPS); i++) {
    if (!STEPS[i](&compilation)) {
      return false;
    }
  }
  return true;
}
