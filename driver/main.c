// gpucc: compiles kernels written in C for GPUs and CPUs. driver/compile.c has the pipeline.
#include "driver/compile.h"
#include "driver/guard.h"
#include "ir/builtins.h"
#include "ir/passes.h"

#include <stdio.h>
#include <stdlib.h>

static void print_version(void) {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  printf("gpucc " GPUCC_VERSION " (LLVM %u.%u.%u)\n", major, minor, patch);
}

static void print_builtins(void) {
  puts("| Builtin | Meaning |\n|---|---|");
  for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + BUILTIN_COUNT; builtin++) {
    printf("| `%s %s%s` | %s |\n", builtin->result, builtin->name, builtin->parameters,
           builtin->description);
  }
}

static Outputs all_of(const Outputs *lists, size_t count) {
  Outputs all = {0};
  for (size_t i = 0; i < count; i++) {
    FOR_EACH (output, lists[i]) {
      PUSH(all, *output);
    }
  }
  return all;
}

static int compile_all(const Options *options) {
  const Strings *inputs = &options->inputs;
  Outputs *outputs = NEW(Outputs, inputs->count);
  for (size_t i = 0; i < inputs->count; i++) {
    outputs[i] = plan_outputs(options, inputs->items[i]);
  }
  Outputs planned = all_of(outputs, inputs->count);
  if (!outputs_check(&planned, inputs)) {
    return EXIT_BAD_COMMAND;
  }
  for (size_t i = 0; i < inputs->count; i++) {
    guard_blame(inputs->items[i]);
    if (!compile(options, inputs->items[i], &outputs[i])) {
      return EXIT_INPUT_FAULT;
    }
  }
  if (!check_dump_request(&options->codegen.settings)) {
    return EXIT_BAD_COMMAND;
  }
  Outputs filled = all_of(outputs, inputs->count);
  return outputs_write(&filled) ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}

int main(int count, char **arguments) {
  Options options;
  if (!options_parse(&options, count, arguments)) {
    return EXIT_BAD_COMMAND;
  }
  switch (options.action) {
  case ACTION_COMPILE:
    guard_run(compile_all, &options);
  case ACTION_HELP:
    options_print_help();
    break;
  case ACTION_VERSION:
    print_version();
    break;
  case ACTION_LIST_BUILTINS:
    print_builtins();
    break;
  }
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}
