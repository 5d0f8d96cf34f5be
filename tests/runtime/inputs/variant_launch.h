// Launches the first kernel of variant_kernels.c from an edited fat binary.
#ifndef TESTS_RUNTIME_INPUTS_VARIANT_LAUNCH_H
#define TESTS_RUNTIME_INPUTS_VARIANT_LAUNCH_H

#include "tests/run/harness.h"
#include "tests/runtime/inputs/variant_types.h"

typedef struct {
  gpucc_config config; // one thread, if it is left out
  const char *in;
  char *out;
  View view;
  char tail;
} Call;

static gpucc_module module;
static _Thread_local Seen *seen;

static inline char *allocated(size_t bytes) {
  void *memory = NULL;
  OK(gpucc_alloc(&memory, bytes));
  return memory;
}

static inline gpucc_status launch(Call call) {
  const gpucc_argument arguments[] = {GPUCC_ARGUMENT(seen), GPUCC_ARGUMENT(call.in),
                                      GPUCC_ARGUMENT(call.out), GPUCC_ARGUMENT(call.view),
                                      GPUCC_ARGUMENT(call.tail)};
  gpucc_config config = call.config.block.x > 0 ? call.config : blocks_of(1, 1);
  config.flags = GPUCC_LAUNCH_ANY_POINTERS;
  return gpucc_launch(module, "k", config, arguments, LENGTH(arguments));
}

// With `seen`, the device really runs kernels, and must agree with the runtime.
static inline const char *variant_for(Call call) {
  OK(launch(call));
  const char *name = gpucc_last_variant();
  if (seen) {
    Seen result;
    OK(gpucc_copy(&result, seen, sizeof result));
    EXPECT((result.code == GENERAL_CODE) == (strcmp(name, "general") == 0), "%s ran code %u", name,
           result.code);
  }
  return name;
}

// The rest initialises a Call.
#define TAKES(name, ...)                                                                           \
  EXPECT(strcmp(variant_for((Call){__VA_ARGS__}), name) == 0, "it took %s", gpucc_last_variant())

#endif
