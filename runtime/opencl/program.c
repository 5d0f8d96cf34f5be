// Chooses among SPIR-V images, loads them, and makes their kernels.
#include "runtime/opencl/program.h"

#include "fatbin/spirv_image.h"
#include "runtime/opencl/build.h"
#include "runtime/opencl/faults.h"
#include "runtime/opencl/memory.h"

#include <stdlib.h>
#include <string.h>

enum { RANK_OF_USUAL_IMAGES = 1, RANK_OF_LOCKSTEP = 2 };

typedef struct {
  ClProgram handle;
  OpenclKernel *kernels;
} Program;

// An image that needs double has a rank on every device, so that loading it can say what is wrong.
unsigned opencl_rank_image(const Device *device, const FatbinImage *image) {
  const OpenclDevice *state = device->state;
  if (strcmp(image->backend, "spirv") != 0 || strcmp(image->format, "spirv") != 0 ||
      image->format_version != SPIRV_IMAGE_VERSION) {
    return 0;
  }
  if (strcmp(image->processor, SPIRV_LOCKSTEP) == 0) {
    return state->facts.needs_lockstep ? RANK_OF_LOCKSTEP : 0;
  }
  bool is_known =
      strcmp(image->processor, SPIRV_BASE) == 0 || strcmp(image->processor, SPIRV_FP64) == 0;
  return is_known ? RANK_OF_USUAL_IMAGES : 0;
}

gpucc_status opencl_load_image(const Device *device, const FatbinImage *image, void **loaded) {
  OpenclDevice *state = device->state;
  if (!state->facts.has_double && strcmp(image->processor, SPIRV_FP64) == 0) {
    return FAIL(GPUCC_ERROR_NO_IMAGE,
                "it needs double, which this device lacks; a literal such as 0.1 is a double, and "
                "0.1f is a float");
  }
  Program *program = calloc(1, sizeof *program);
  gpucc_status status = program ? opencl_prepare(state) : FAIL_HOST_MEMORY();
  status = status == GPUCC_OK ? opencl_build(state, image, &program->handle) : status;
  if (status != GPUCC_OK) {
    free(program);
    return status;
  }
  *loaded = program;
  return GPUCC_OK;
}

static gpucc_status release_kernel(OpenclDevice *state, OpenclKernel *kernel) {
  faults_forget(&state->faults, &kernel->fault);
  gpucc_status status = kernel->fault.address
                            ? opencl_release(state, GPUCC_MEMORY_DEVICE, kernel->fault.address)
                            : GPUCC_OK;
  if (status == GPUCC_OK) {
    kernel->fault.address = NULL;
    status = kernel->handle ? OPENCL_CALL(clReleaseKernel, kernel->handle) : GPUCC_OK;
  }
  return status;
}

static void forget_first_kernel(Program *program) {
  OpenclKernel *kernel = program->kernels;
  program->kernels = kernel->next;
  free(kernel);
}

static gpucc_status release_objects(const Device *device, Program *program) {
  gpucc_status status = opencl_collect_faults(device); // in case the wait has failed
  while (status == GPUCC_OK && program->kernels) {
    status = release_kernel(device->state, program->kernels);
    if (status == GPUCC_OK) {
      forget_first_kernel(program);
    }
  }
  return status == GPUCC_OK ? OPENCL_CALL(clReleaseProgram, program->handle) : status;
}

gpucc_status opencl_unload_image(const Device *device, void *loaded) {
  OpenclDevice *state = device->state;
  Program *program = loaded;
  device->driver->wait(device, ALL_QUEUES);
  gpucc_status status = !opencl_is_inherited(state) && opencl_enter(state) == GPUCC_OK
                            ? opencl_leave(state, release_objects(device, program))
                            : GPUCC_OK;
  if (status == GPUCC_OK) {
    while (program->kernels) {
      forget_first_kernel(program);
    }
    free(program);
  }
  return status;
}

// Until its argument is set, a kernel's local memory is what the driver needs for itself.
static gpucc_status read_limits(const OpenclDevice *state, ClKernel kernel, Function *function) {
  size_t threads = 0;
  uint64_t local_bytes = 0;
  gpucc_status status = OPENCL_CALL(clGetKernelWorkGroupInfo, kernel, state->facts.handle,
                                    CL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
  if (status == GPUCC_OK) {
    status = OPENCL_CALL(clGetKernelWorkGroupInfo, kernel, state->facts.handle,
                         CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
  }
  if (threads < function->max_block_threads) {
    function->max_block_threads = (unsigned)threads;
  }
  function->static_shared_bytes += local_bytes;
  return status;
}

static gpucc_status create_kernel(OpenclDevice *state, Program *program, Function *function,
                                  OpenclKernel *kernel) {
  ClResult result = CL_SUCCESS;
  kernel->fault.kernel = function->kernel->name;
  kernel->handle = opencl.clCreateKernel(program->handle, function->variant->symbol, &result);
  gpucc_status status = opencl_check("clCreateKernel", result);
  status = status == GPUCC_OK ? read_limits(state, kernel->handle, function) : status;
  if (status == GPUCC_OK && (function->variant->flags & FATBIN_REPORTS_TRAPS)) {
    status = opencl_create_fault_word(state, &kernel->fault);
  }
  if (status != GPUCC_OK) {
    release_kernel(state, kernel);
  }
  return status;
}

gpucc_status opencl_load_function(const Device *device, void *loaded, Function *function) {
  OpenclDevice *state = device->state;
  Program *program = loaded;
  OpenclKernel *kernel = calloc(1, sizeof *kernel);
  gpucc_status status = kernel ? opencl_enter(state) : FAIL_HOST_MEMORY();
  if (status == GPUCC_OK) {
    status = opencl_leave(state, create_kernel(state, program, function, kernel));
  }
  if (status != GPUCC_OK) {
    free(kernel);
    return status;
  }
  kernel->next = program->kernels;
  function->state = program->kernels = kernel;
  return GPUCC_OK;
}
