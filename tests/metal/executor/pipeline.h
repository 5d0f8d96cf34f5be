// A kernel that has been compiled and loaded.
#ifndef TESTS_METAL_EXECUTOR_PIPELINE_H
#define TESTS_METAL_EXECUTOR_PIPELINE_H

#include "tests/metal/common/compiled.h"

struct ExecutorPipeline {
  void *handle;
  const Description *description;
  const Table *tables;
  Entry *entry;
  char name[];
};

// Gives dlopen's handle for a function's module, which is translated unless the cache has it.
void *load_translation(const ContainerFunction *function, ExecutorError *error);

// Fills in a module's table of services.
void offer_services(void **services);

#endif
