// Builds OpenCL programs.
#include "runtime/opencl/build.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPTIONS_BYTES = 128 };

// Without the second, Intel's GPUs may address an allocation with 32 bits.
static void choose_options(const OpenclFacts *facts, char options[OPTIONS_BYTES]) {
  snprintf(options, OPTIONS_BYTES, "%s%s",
           facts->rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "",
           facts->is_intel_gpu ? " -cl-intel-greater-than-4GB-buffer-required" : "");
}

// A message has little room, so warnings before the first error are left out.
static void append_log(char *log) {
  for (char *end = log + strlen(log); end > log && isspace((unsigned char)end[-1]); end--) {
    end[-1] = '\0';
  }
  const char *start = strcasestr(log, "error");
  start = start ? start : log;
  while (start > log && start[-1] != '\n') {
    start--;
  }
  if (*start) {
    error_append(", and its log says:\n%s", start);
  }
}

static void explain_failure(const OpenclDevice *state, ClProgram program) {
  ClDevice device = state->facts.handle;
  size_t size = 0;
  opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log && opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) ==
                 CL_SUCCESS) {
    append_log(log);
  }
  free(log);
}

// A failure releases the program.
static gpucc_status build(const OpenclDevice *state, ClProgram program, const char *options) {
  gpucc_status status =
      OPENCL_CALL(clBuildProgram, program, 1, &state->facts.handle, options, NULL, NULL);
  if (status != GPUCC_OK) {
    explain_failure(state, program);
    opencl.clReleaseProgram(program);
  }
  return status;
}

static gpucc_status build_from_spirv(const OpenclDevice *state, const FatbinImage *image,
                                     const char *options, ClProgram *program) {
  ClResult result = CL_SUCCESS;
  *program = opencl.clCreateProgramWithIL(state->context, image->bytes, image->size, &result);
  gpucc_status status = opencl_check("clCreateProgramWithIL", result);
  status = status == GPUCC_OK ? build(state, *program, options) : status;
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "the driver cannot build its image spirv:%s: %s",
                                   image->processor, gpucc_last_error());
}

gpucc_status opencl_build(const OpenclDevice *state, const FatbinImage *image, ClProgram *program) {
  char options[OPTIONS_BYTES];
  choose_options(&state->facts, options);
  return build_from_spirv(state, image, options, program);
}
