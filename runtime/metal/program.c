// Chooses among Metal libraries, loads them, and has their kernels compiled for the GPU. That can
// take long, so it happens without the device's lock.
#include "runtime/metal/program.h"

#include "fatbin/air_image.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/queue.h"
#include "runtime/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Object library;
  MetalKernel *kernels;
} Program;

// The newest that this macOS can load is the best.
unsigned metal_rank_image(const Device *device, const FatbinImage *image) {
  const MetalDevice *state = device->state;
  size_t prefix = strlen(AIR_PROCESSOR_PREFIX);
  if (strcmp(image->backend, "air") != 0 || strcmp(image->format, "metallib") != 0 ||
      image->format_version != AIR_IMAGE_VERSION ||
      strncmp(image->processor, AIR_PROCESSOR_PREFIX, prefix) != 0) {
    return 0;
  }
  char *end = NULL;
  unsigned long macos = strtoul(image->processor + prefix, &end, 10);
  return *end == '\0' && macos <= state->facts.macos ? (unsigned)macos : 0;
}

static gpucc_status create_library(const MetalDevice *state, const FatbinImage *image,
                                   Object *library) {
  Object data = metal.dispatch_data_create(image->bytes, image->size, NULL, NULL);
  if (!data) {
    return FAIL_HOST_MEMORY();
  }
  Object error = NULL;
  *library = SEND(state->facts.handle, new_library, data, &error);
  metal.dispatch_release(data);
  if (*library) {
    return GPUCC_OK;
  }
  bool is_unsupported = SEND(error, code) == MTLLibraryErrorUnsupported;
  return FAIL(is_unsupported ? GPUCC_ERROR_NO_IMAGE : GPUCC_ERROR_SYSTEM,
              "Metal refuses its library for %s: %s", image->processor, metal_error_text(error));
}

gpucc_status metal_load_image(const Device *device, const FatbinImage *image, void **loaded) {
  Program *program = calloc(1, sizeof *program);
  gpucc_status status = program ? metal_prepare(device) : FAIL_HOST_MEMORY();
  if (status == GPUCC_OK) {
    void *pool = metal.objc_autoreleasePoolPush();
    status = create_library(device->state, image, &program->library);
    metal.objc_autoreleasePoolPop(pool);
  }
  if (status != GPUCC_OK) {
    free(program);
    return status;
  }
  *loaded = program;
  return GPUCC_OK;
}

static void release_objects(MetalDevice *state, const Program *program) {
  for (const MetalKernel *kernel = program->kernels; kernel; kernel = kernel->next) {
    if (kernel->fault.address) {
      metal_release(state, kernel->fault.address);
    }
    SEND(kernel->pipeline, release);
  }
  SEND(program->library, release);
}

gpucc_status metal_unload_image(const Device *device, void *loaded) {
  Program *program = loaded;
  if (!metal_is_inherited(device) && metal_enter(device) == GPUCC_OK) {
    metal_finish(device);
    release_objects(device->state, program);
    metal_leave(device, GPUCC_OK);
  }
  while (program->kernels) {
    MetalKernel *kernel = program->kernels;
    program->kernels = kernel->next;
    free(kernel);
  }
  free(program);
  return GPUCC_OK;
}

static gpucc_status create_pipeline(const MetalDevice *state, Object library, const char *symbol,
                                    Object *pipeline) {
  Object name = metal_string(symbol);
  Object code = name ? SEND(library, new_function, name) : NULL;
  if (!code) {
    return FAIL(GPUCC_ERROR_BAD_FATBIN, "Metal finds no function '%s' in its library", symbol);
  }
  Object error = NULL;
  *pipeline = SEND(state->facts.handle, new_pipeline, code, &error);
  SEND(code, release);
  return *pipeline
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_SYSTEM, "Metal cannot compile it: %s", metal_error_text(error));
}

static gpucc_status read_limits(Object pipeline, Function *function) {
  size_t width = SEND(pipeline, simd_width);
  if (width != AIR_SIMD_WIDTH) {
    return FAIL(GPUCC_ERROR_NO_IMAGE, "it needs SIMD groups of %d threads, and Metal gives it %zu",
                AIR_SIMD_WIDTH, width);
  }
  size_t threads = SEND(pipeline, max_threads);
  if (threads < function->max_block_threads) {
    function->max_block_threads = (unsigned)threads;
  }
  size_t bytes = round_up(SEND(pipeline, static_shared_bytes), AIR_SHARED_ALIGNMENT) +
                 function->variant->scratch_bytes;
  if (bytes > function->static_shared_bytes) {
    function->static_shared_bytes = bytes;
  }
  return GPUCC_OK;
}

static gpucc_status create_fault_word(const Device *device, FaultWord *word) {
  gpucc_status status = metal_enter(device);
  return status == GPUCC_OK
             ? metal_leave(device, metal_allocate(device, GPUCC_MEMORY_DEVICE,
                                                  (void **)&word->address, sizeof *word->address))
             : status;
}

static gpucc_status create_kernel(const Device *device, Object library, Function *function,
                                  MetalKernel *kernel) {
  void *pool = metal.objc_autoreleasePoolPush();
  kernel->fault.kernel = function->kernel->name;
  gpucc_status status =
      create_pipeline(device->state, library, function->variant->symbol, &kernel->pipeline);
  status = status == GPUCC_OK ? read_limits(kernel->pipeline, function) : status;
  if (status == GPUCC_OK && (function->variant->flags & FATBIN_REPORTS_TRAPS)) {
    status = create_fault_word(device, &kernel->fault);
  }
  if (status != GPUCC_OK) {
    SEND(kernel->pipeline, release);
  }
  metal.objc_autoreleasePoolPop(pool);
  return status;
}

gpucc_status metal_load_function(const Device *device, void *loaded, Function *function) {
  Program *program = loaded;
  MetalKernel *kernel = calloc(1, sizeof *kernel);
  gpucc_status status = kernel ? metal_prepare(device) : FAIL_HOST_MEMORY();
  status = status == GPUCC_OK ? create_kernel(device, program->library, function, kernel) : status;
  if (status != GPUCC_OK) {
    free(kernel);
    return status;
  }
  kernel->next = program->kernels;
  function->state = program->kernels = kernel;
  return GPUCC_OK;
}
