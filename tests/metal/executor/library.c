// Libraries and pipelines.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/pipeline.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct ExecutorLibrary {
  Container container;
  unsigned char bytes[];
};

static void *allocate_or_fail(size_t size, ExecutorError *error) {
  void *memory = calloc(1, size);
  if (!memory) {
    (void)FAIL(error, "out of memory");
  }
  return memory;
}

ExecutorLibrary *executor_open_library(const void *bytes, size_t size, ExecutorError *error) {
  ExecutorLibrary *library = allocate_or_fail(sizeof *library + size, error);
  if (!library) {
    return NULL;
  }
  memcpy(library->bytes, bytes, size);
  if (!read_container((Span){library->bytes, size}, &library->container, error)) {
    executor_close_library(library);
    return NULL;
  }
  return library;
}

void executor_close_library(ExecutorLibrary *library) {
  if (library) {
    free(library->container.functions);
    free(library);
  }
}

unsigned executor_library_macos(const ExecutorLibrary *library) {
  unsigned macos = library->container.macos.major;
  for (size_t i = 0; i < library->container.function_count; i++) {
    unsigned needed = macos_of_air(library->container.functions[i].air);
    macos = needed > macos ? needed : macos;
  }
  return macos;
}

static const ContainerFunction *find_function(const ExecutorLibrary *library, const char *name) {
  for (size_t i = 0; i < library->container.function_count; i++) {
    if (strcmp(library->container.functions[i].name, name) == 0) {
      return &library->container.functions[i];
    }
  }
  return NULL;
}

bool executor_has_function(const ExecutorLibrary *library, const char *name) {
  return find_function(library, name) != NULL;
}

static bool is_same_version(Version left, Version right) {
  return left.major == right.major && left.minor == right.minor;
}

static bool load(ExecutorPipeline *pipeline, const ContainerFunction *function,
                 ExecutorError *error) {
  if (!function || function->type != FUNCTION_KERNEL) {
    return FAIL(error, "the library has no kernel %s", pipeline->name);
  }
  pipeline->handle = load_translation(function, error);
  if (!pipeline->handle) {
    return false;
  }
  pipeline->description = dlsym(pipeline->handle, DESCRIPTION_SYMBOL);
  pipeline->tables = dlsym(pipeline->handle, TABLES_SYMBOL);
  pipeline->entry = (Entry *)dlsym(pipeline->handle, ENTRY_SYMBOL);
  offer_services((void **)dlsym(pipeline->handle, SERVICES_SYMBOL));
  return (is_same_version(pipeline->description->air, function->air) &&
          is_same_version(pipeline->description->language, function->language)) ||
         FAIL(error, "the module of %s has other versions than its entry", pipeline->name);
}

ExecutorPipeline *executor_create_pipeline(const ExecutorLibrary *library, const char *name,
                                           ExecutorError *error) {
  size_t name_bytes = strlen(name) + 1;
  ExecutorPipeline *pipeline = allocate_or_fail(sizeof *pipeline + name_bytes, error);
  if (!pipeline) {
    return NULL;
  }
  memcpy(pipeline->name, name, name_bytes);
  if (!load(pipeline, find_function(library, name), error)) {
    executor_destroy_pipeline(pipeline);
    return NULL;
  }
  return pipeline;
}

void executor_destroy_pipeline(ExecutorPipeline *pipeline) {
  if (pipeline && pipeline->handle) {
    dlclose(pipeline->handle);
  }
  free(pipeline);
}

ExecutorLimits executor_pipeline_limits(const ExecutorPipeline *pipeline) {
  const Description *description = pipeline->description;
  return (ExecutorLimits){description->threadgroup_bytes, description->max_threads,
                          macos_of_air(description->air)};
}
