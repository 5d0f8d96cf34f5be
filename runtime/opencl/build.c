// Builds OpenCL programs, from the cache where it can.
#include "runtime/opencl/build.h"

#include "runtime/cache.h"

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

static ClResult build(const OpenclDevice *state, ClProgram program, const char *options) {
  return opencl.clBuildProgram(program, 1, &state->facts.handle, options, NULL, NULL);
}

static gpucc_status build_from_spirv(const OpenclDevice *state, const FatbinImage *image,
                                     const char *options, ClProgram *program) {
  ClResult result = CL_SUCCESS;
  *program = opencl.clCreateProgramWithIL(state->context, image->bytes, image->size, &result);
  gpucc_status status = opencl_check("clCreateProgramWithIL", result);
  if (status == GPUCC_OK) {
    status = opencl_check("clBuildProgram", build(state, *program, options));
    if (status != GPUCC_OK) {
      explain_failure(state, *program);
      opencl.clReleaseProgram(*program);
    }
  }
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "the driver cannot build its image spirv:%s: %s",
                                   image->processor, gpucc_last_error());
}

static bool build_from_cache(const OpenclDevice *state, const Digest *key, const char *options,
                             ClProgram *program) {
  size_t size = 0;
  unsigned char *binary = cache_read(key, &size);
  if (!binary) {
    return false;
  }
  ClResult result = CL_SUCCESS;
  *program = opencl.clCreateProgramWithBinary(state->context, 1, &state->facts.handle, &size,
                                              (const unsigned char **)&binary, NULL, &result);
  free(binary);
  if (result == CL_SUCCESS && build(state, *program, options) != CL_SUCCESS) {
    opencl.clReleaseProgram(*program);
    return false;
  }
  return result == CL_SUCCESS;
}

static void add_to_cache(const Digest *key, ClProgram program) {
  size_t size = 0;
  opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char *binary = size > 0 ? malloc(size) : NULL;
  if (binary && opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary,
                                        (void *)&binary, NULL) == CL_SUCCESS) {
    cache_write(key, binary, size);
  }
  free(binary);
}

static Digest key_of(const OpenclFacts *facts, const char *options, const FatbinImage *image) {
  const Piece pieces[] = {{facts->identity, strlen(facts->identity) + 1},
                          {options, strlen(options) + 1},
                          {image->bytes, image->size}};
  return sha256(pieces, sizeof pieces / sizeof *pieces);
}

gpucc_status opencl_build(const OpenclDevice *state, const FatbinImage *image, ClProgram *program) {
  char options[OPTIONS_BYTES];
  choose_options(&state->facts, options);
  // PoCL has a cache of its own, and compiles every kernel once more when asked for a binary.
  if (state->facts.is_pocl || !cache_is_on()) {
    return build_from_spirv(state, image, options, program);
  }
  Digest key = key_of(&state->facts, options, image);
  if (build_from_cache(state, &key, options, program)) {
    return GPUCC_OK;
  }
  gpucc_status status = build_from_spirv(state, image, options, program);
  if (status == GPUCC_OK) {
    add_to_cache(&key, *program);
  }
  return status;
}
