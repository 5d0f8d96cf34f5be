// The page shows the IR and the assembly of the real build, which has no source lines without -g.
// They come from a second build that keeps them. All this is done in a process of its own, which
// starts as a copy of the one that goes on to make the output.
#include "codegen/codegen.h"
#include "codegen/marks.h"
#include "driver/report/listing.h"
#include "driver/report/places.h"
#include "driver/report/report.h"
#include "support/activity.h"
#include "support/file.h"
#include "support/memory_file.h"
#include "support/workers.h"

#include <unistd.h>

#define ACTIVITY "the report"

typedef struct {
  const Compilation *compilation;
  const Translation *translation;
  const Build *build; // null for portable IR
} Subject;

typedef struct {
  Listing ir, assembly;
  const char *places;
} Code;

// Code generators change the IR, and listing it drops its lines, so each needs its own module.
static void list_build(Build *build, Code *code) {
  Unit copy = {LLVMCloneModule(build->unit.module), build->unit.settings, NULL};
  code->assembly = list_assembly(build);
  code->ir = list_ir(&copy);
}

static bool build_with_lines(const Subject *subject, Code *code) {
  const Translation *translation = subject->translation;
  CodegenOptions options = *subject->build->options;
  options.settings.debug = true;
  options.settings.dump_after = NULL;
  ask_for_marks(translation->module);
  Build build;
  if (!codegen_build(&build, subject->build->target, &options, translation->module,
                     &translation->interface.kernels)) {
    return false;
  }
  code->places = number_places(subject->compilation, build.unit.module);
  list_build(&build, code);
  return error_count() == 0;
}

// The real build has given the notes and remarks, so this one's messages matter only if it fails.
static bool build_in_silence(const Subject *subject, Code *code) {
  const Target *target = subject->build->target;
  const char *name = format("%s:%s", target->backend->name, target->processor);
  report_progress("building for %s again, with source lines", name);
  int terminal = dup(STDERR_FILENO);
  int file = create_memory_file();
  if (terminal < 0 || file < 0) {
    return build_with_lines(subject, code);
  }
  dup2(file, STDERR_FILENO);
  bool succeeded = build_with_lines(subject, code);
  dup2(terminal, STDERR_FILENO);
  if (!succeeded) {
    Text messages = {0};
    read_from_start(file, &messages);
    report_error(NOWHERE, "internal fault: the build for %s fails with source lines", name);
    write_descriptor(STDERR_FILENO, messages.bytes, messages.size);
  }
  return succeeded;
}

static bool describe_build(const void *context, Text *packed) {
  const Subject *subject = context;
  begin_activity(ACTIVITY);
  Build build = *subject->build;
  Code real = {0};
  list_build(&build, &real);
  Code traced = {0};
  if (error_count() > 0 || !build_in_silence(subject, &traced)) {
    return false;
  }
  copy_places(&real.ir, &traced.ir);
  copy_places(&real.assembly, &traced.assembly);
  Text json = {0};
  text_print(&json, "{%s,\"ir\":%s,\"assembly\":%s}", traced.places, listing_as_json(&real.ir),
             listing_as_json(&real.assembly));
  bool succeeded = pack_json(&json, packed);
  end_activity();
  return succeeded;
}

bool report_code(TargetReport *report, const Compilation *compilation,
                 const Translation *translation, const Build *build) {
  const Target *target = build->target;
  Subject subject = {compilation, translation, build};
  return build->entries.count == 0 ||
         run_apart(&(Job){format("the report for %s:%s", target->backend->name, target->processor),
                          describe_build, &subject, &report->code});
}

static bool describe_translation(const void *context, Text *packed) {
  const Subject *subject = context;
  begin_activity(ACTIVITY);
  Unit unit = {subject->translation->module, &subject->compilation->options->codegen.settings,
               NULL};
  const char *places = number_places(subject->compilation, unit.module);
  Listing ir = list_ir(&unit);
  Text json = {0};
  text_print(&json, "{%s,\"ir\":%s}", places, listing_as_json(&ir));
  bool succeeded = pack_json(&json, packed);
  end_activity();
  return succeeded;
}

bool describe_portable_ir(Text *packed, const Compilation *compilation,
                          const Translation *translation) {
  Subject subject = {compilation, translation, NULL};
  return run_apart(&(Job){"the report of portable IR", describe_translation, &subject, packed});
}
