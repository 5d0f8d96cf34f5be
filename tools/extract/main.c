// gpucc-extract: writes the kernels of a CUDA file as C.
#include "support/outputs.h"
#include "tools/extract/program.h"

#include <stdio.h>
#include <stdlib.h>

static bool convert(Program *program, Text *output) {
  if (!find_kernels(program)) {
    return false;
  }
  find_dependencies(program);
  find_obstacles(program);
  rewrite_program(program);
  Verdict verdict = VERDICT_BLOCKED_MORE;
  while (verdict == VERDICT_BLOCKED_MORE) {
    select_tokens(program);
    Listing listing = write_listing(program);
    *output = listing.text;
    verdict = compile_listing(&listing);
  }
  return verdict == VERDICT_COMPILES && report_outcome(program);
}

int main(int count, char **arguments) {
  Program program = {0};
  Options *options = &program.options;
  if (!options_parse(options, count, arguments)) {
    return EXIT_BAD_COMMAND;
  }
  if (options->answer) {
    return fputs(options->answer, stdout) >= 0 && fflush(stdout) == 0 ? EXIT_SUCCESS
                                                                      : EXIT_INPUT_FAULT;
  }
  Output output = {.path = options->output};
  Outputs outputs = {.items = &output, .count = 1};
  if (!outputs_check(&outputs, &(Strings){.items = &options->input, .count = 1})) {
    return EXIT_BAD_COMMAND;
  }
  bool succeeded = read_program(&program) && outputs_check(&outputs, &program.source.files) &&
                   convert(&program, &output.contents) && outputs_write(&outputs);
  return succeeded ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}
