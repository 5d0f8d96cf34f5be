// Each target is a job, and so may be built in another process. What it makes comes back as bytes.
#include "driver/build_targets.h"

#include "codegen/codegen.h"
#include "driver/pack.h"
#include "driver/print_module.h"
#include "driver/save_temps.h"
#include "support/workers.h"

#include <string.h>

typedef struct {
  const Compilation *compilation;
  size_t target;
} Task;

static void put_field(Text *bytes, const char *field, size_t size) {
  text_append(bytes, &size, sizeof size);
  text_append(bytes, field, size);
}

static Text take_field(const char **next) {
  size_t size = 0;
  memcpy(&size, *next, sizeof size);
  Text field = {0};
  text_append(&field, *next + sizeof size, size);
  *next += sizeof size + size;
  return field;
}

static void encode(const BuiltTarget *built, Text *bytes) {
  put_field(bytes, built->code.bytes, built->code.size);
  put_field(bytes, built->report.summary.bytes, built->report.summary.size);
  put_field(bytes, built->report.code.bytes, built->report.code.size);
  FOR_EACH (file, built->temporaries) {
    put_field(bytes, file->path, strlen(file->path));
    put_field(bytes, file->contents.bytes, file->contents.size);
  }
}

static BuiltTarget decode(const Text *bytes) {
  const char *next = bytes->bytes;
  BuiltTarget built = {.code = take_field(&next)};
  built.report.summary = take_field(&next);
  built.report.code = take_field(&next);
  while (next < bytes->bytes + bytes->size) {
    const char *path = take_field(&next).bytes;
    PUSH(built.temporaries, (Output){.path = path, .contents = take_field(&next)});
  }
  return built;
}

static bool make_code(const Compilation *compilation, Build *build, Text *code) {
  switch (compilation->options->emit) {
  case EMIT_LLVM:
    print_module(&build->unit, code);
    return true;
  case EMIT_ASSEMBLY:
    return codegen_print_assembly(build, code);
  case EMIT_IMAGE:
    if (!codegen_make_images(build)) {
      return false;
    }
    text_append(code, build->images.items[0].contents.bytes, build->images.items[0].contents.size);
    return true;
  default:
    if (build->entries.count > 0 && !codegen_make_images(build)) {
      return false;
    }
    pack_build(code, &compilation->interface.kernels, build);
    return true;
  }
}

// Making the code uses the module up, so whatever looks at the module comes first.
static bool build_target(const void *context, Text *result) {
  const Task *task = context;
  const Compilation *compilation = task->compilation;
  const Options *options = compilation->options;
  const Translation *translation = compilation->translations.items[task->target];
  BuiltTarget built = {0};
  Build build;
  if (!codegen_build(&build, &compilation->targets.items[task->target], &options->codegen,
                     translation->module, &translation->interface.kernels) ||
      (options->report && !report_code(&built.report, compilation, translation, &build)) ||
      (options->saves_temporaries && !save_listings(&built.temporaries, options, &build)) ||
      !make_code(compilation, &build, &built.code)) {
    return false;
  }
  if (options->report) {
    report_summary(&built.report, compilation, translation, &build);
  }
  if (options->saves_temporaries) {
    save_images(&built.temporaries, options, &build);
  }
  encode(&built, result);
  return true;
}

static bool run_builds(const Options *options, const Job *jobs, size_t count) {
  // Which passes have run is known only to the process that ran them.
  if (options->codegen.settings.dump_after) {
    return run_jobs(jobs, count, 1);
  }
  if (options->jobs > 1 || !(options->report || options->saves_temporaries)) {
    return run_jobs(jobs, count, options->jobs);
  }
  // The names of types in printed IR would depend on what the process had built before.
  for (size_t i = 0; i < count; i++) {
    if (!run_apart(&jobs[i])) {
      return false;
    }
  }
  return true;
}

bool build_targets(const Compilation *compilation, BuiltTargets *built) {
  size_t count = compilation->targets.count;
  Task *tasks = NEW(Task, count);
  Job *jobs = NEW(Job, count);
  Text *results = NEW(Text, count);
  for (size_t i = 0; i < count; i++) {
    const Target *target = &compilation->targets.items[i];
    tasks[i] = (Task){compilation, i};
    jobs[i] = (Job){name_of_build(target), build_target, &tasks[i], &results[i]};
  }
  if (!run_builds(compilation->options, jobs, count)) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    PUSH(*built, decode(&results[i]));
  }
  return true;
}
