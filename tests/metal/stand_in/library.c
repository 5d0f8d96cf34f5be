// MTLLibrary, MTLFunction and MTLComputePipelineState, over the executor's.
#include "tests/metal/stand_in/metal.h"

#include <stdlib.h>
#include <string.h>

// As MTLLibraryError.
enum { UNSUPPORTED = 1, INTERNAL = 2, COMPILE_FAILURE = 3 };

typedef struct {
  Child child;
  ExecutorLibrary *code;
} Library;

typedef struct {
  Child child;
  Library *library;
  Text *name;
} Function;

static void destroy_function(void *self) {
  Function *function = self;
  release(function->library);
  release(function->name);
}

static const Class FUNCTION = {
    .name = "MTLFunction", .bytes = sizeof(Function), .destroy = destroy_function};

METHOD(new_function) {
  Library *library = self;
  Text *name = expect(NEXT(void *), &STRING);
  if (is_told_to_fail() || !executor_has_function(library->code, name->bytes)) {
    return 0;
  }
  Function *function = create_child(&FUNCTION, library->child.gpu);
  function->library = retain(library);
  function->name = retain(name);
  return (Word)function;
}

static void destroy_library(void *self) {
  executor_close_library(((Library *)self)->code);
}

static const Class LIBRARY = {
    .name = "MTLLibrary",
    .bytes = sizeof(Library),
    .may_outlive_calls = true,
    .methods = METHODS({"newFunctionWithName:", new_function, 0}),
    .destroy = destroy_library,
};

Word new_library(void *self, va_list *arguments) {
  const Text *data = expect(NEXT(void *), &DATA);
  Text **error = NEXT(Text **);
  if (is_told_to_fail()) {
    return fail_with(error, INTERNAL, "No library today");
  }
  ExecutorError reason;
  ExecutorLibrary *code = executor_open_library(data->bytes, data->size, &reason);
  if (!code) {
    return fail_with(error, UNSUPPORTED, reason.text);
  }
  if (executor_library_macos(code) > macos_version()) {
    executor_close_library(code);
    return fail_with(error, UNSUPPORTED, "The library is for a later macOS");
  }
  Library *library = create_child(&LIBRARY, self);
  library->code = code;
  return (Word)library;
}

Word new_pipeline(void *self, va_list *arguments) {
  const Function *function = expect_child(NEXT(void *), &FUNCTION, self);
  const Text *name = function->name;
  Text **error = NEXT(Text **);
  if (is_told_to_fail()) {
    return fail_with(error, INTERNAL, "Compilation failed: XPC_ERROR_CONNECTION_INTERRUPTED");
  }
  ExecutorError reason;
  ExecutorPipeline *code = executor_create_pipeline(function->library->code, name->bytes, &reason);
  if (!code) {
    return fail_with(error, COMPILE_FAILURE, reason.text);
  }
  ExecutorLimits limits = executor_pipeline_limits(code);
  size_t threads = (size_t)setting("MAX_THREADS", EXECUTOR_MAX_THREADS);
  Pipeline *pipeline = create_child(&PIPELINE, self);
  pipeline->code = code;
  pipeline->name = memcpy(resize(NULL, name->size + 1), name->bytes, name->size + 1);
  pipeline->max_threads = threads < limits.max_threads ? threads : limits.max_threads;
  pipeline->static_bytes = limits.static_threadgroup_bytes + (size_t)setting("EXTRA_SHARED", 0);
  return (Word)pipeline;
}

METHOD(max_threads) {
  return ((Pipeline *)self)->max_threads;
}

METHOD(static_bytes) {
  return ((Pipeline *)self)->static_bytes;
}

METHOD(execution_width) {
  return (Word)setting("SIMD_WIDTH", EXECUTOR_SIMD_WIDTH);
}

static void destroy_pipeline(void *self) {
  Pipeline *pipeline = self;
  executor_destroy_pipeline(pipeline->code);
  free(pipeline->name);
}

const Class PIPELINE = {
    .name = "MTLComputePipelineState",
    .bytes = sizeof(Pipeline),
    .may_outlive_calls = true,
    .methods = METHODS({"maxTotalThreadsPerThreadgroup", max_threads, 0},
                       {"staticThreadgroupMemoryLength", static_bytes, 0},
                       {"threadExecutionWidth", execution_width, 0}),
    .destroy = destroy_pipeline,
};
