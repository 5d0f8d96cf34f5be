// The pipeline, from source files to outputs.
#include "driver/compile.h"

#include "driver/depfile.h"
#include "driver/emit.h"
#include "driver/launchers.h"
#include "support/timing.h"

#include <stdlib.h>

static bool emit_headers(Compilation *compilation) {
  const Options *options = compilation->options;
  FOR_EACH (path, options->headers) {
    Output header = {.path = *path, .keeps_time = true};
    size_t input =
        options->headers.count > 1 ? (size_t)(path - options->headers.items) : ALL_INPUTS;
    if (!print_header(&header.contents, &compilation->interface, input, *path,
                      &options->include_directories)) {
      return false;
    }
    PUSH(compilation->outputs, header);
  }
  return true;
}

static bool emit_depfile(Compilation *compilation) {
  const Options *options = compilation->options;
  if (!options->depfile.is_wanted) {
    return true;
  }
  Output depfile = {.path = options->depfile.path};
  bool succeeded = print_depfile(&depfile.contents, &options->depfile, options->output,
                                 &options->inputs, &compilation->headers);
  PUSH(compilation->outputs, depfile);
  return succeeded;
}

static bool spare_sources(Compilation *compilation) {
  return outputs_check(&compilation->outputs, &compilation->options->inputs) &&
         outputs_check(&compilation->outputs, &compilation->headers);
}

int compile(const Options *options) {
  static bool (*const STEPS[])(Compilation *) = {read_sources,    translate,    merge_signatures,
                                                 merge_variables, emit_code,    emit_headers,
                                                 emit_depfile,    spare_sources};

  if (options->reports_time) {
    start_timing();
  }
  Compilation compilation = {.options = options, .targets = options->targets};
  if (options->emit >= EMIT_PORTABLE) {
    compilation.targets.count = 1;
  }
  for (size_t i = 0; i < LENGTH(STEPS); i++) {
    if (!STEPS[i](&compilation)) {
      return EXIT_INPUT_FAULT;
    }
  }
  if (!check_dump_request(&options->codegen.settings)) {
    return EXIT_BAD_COMMAND;
  }
  print_time_report();
  return outputs_write(&compilation.outputs) ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}
