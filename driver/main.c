// gpucc: compiles kernels written in C for GPUs and CPUs. driver/compile.c has the pipeline.
#include "driver/compile.h"
#include "ir/builtins.h"

#include <llvm-c/ErrorHandling.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// Clang and LLVM recurse over expressions and control flow, which generated code makes very deep.
static const size_t STACK_BYTES = (size_t)1024 * 1024 * 1024;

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

// The checks before code generation are meant to leave nothing for this. No output exists yet.
static void handle_llvm_failure(const char *reason) {
  report_error(NOWHERE, "LLVM cannot compile this input: %s", reason);
  exit(EXIT_INPUT_FAULT);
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
  LLVMInstallFatalErrorHandler(handle_llvm_failure);
  for (size_t i = 0; i < inputs->count; i++) {
    if (!compile(options, inputs->items[i], &outputs[i])) {
      return EXIT_INPUT_FAULT;
    }
  }
  Outputs filled = all_of(outputs, inputs->count);
  return outputs_write(&filled) ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}

static void *compile_and_exit(void *options) {
  exit(compile_all(options));
}

static int compile_on_large_stack(Options *options) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) == 0 &&
      pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
      pthread_create(&thread, &attributes, compile_and_exit, options) == 0) {
    pthread_join(thread, NULL);
  }
  return compile_all(options); // A limit on memory allows only the usual stack.
}

int main(int count, char **arguments) {
  Options options;
  if (!options_parse(&options, count, arguments)) {
    return EXIT_BAD_COMMAND;
  }
  switch (options.action) {
  case ACTION_COMPILE:
    return compile_on_large_stack(&options);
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
