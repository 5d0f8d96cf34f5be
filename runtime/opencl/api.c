// Opens the ICD loader, and turns OpenCL's results into statuses.
#include "runtime/opencl/api.h"

#include "runtime/error.h"
#include "runtime/library.h"

OpenclApi opencl;

gpucc_status opencl_open(void) {
  static const char DESCRIPTION[] = "OpenCL loader";
  static const char *const FILES[] = {"libOpenCL.so.1", NULL};
#define SYMBOL(result, name, ...) {#name, (void **)&opencl.name},
  static const LibrarySymbol SYMBOLS[] = {OPENCL_FUNCTIONS(SYMBOL)};
#undef SYMBOL
  void *library = NULL;
  gpucc_status status = library_open(DESCRIPTION, FILES, &library);
  return status == GPUCC_OK
             ? library_bind(DESCRIPTION, library, SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS)
             : status;
}

bool opencl_find_usm(ClPlatform platform, UsmApi *usm) {
#define SYMBOL(result, name, ...) {#name, (void **)&usm->name},
  const LibrarySymbol symbols[] = {OPENCL_USM_FUNCTIONS(SYMBOL)};
#undef SYMBOL
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
    *symbols[i].slot = opencl.clGetExtensionFunctionAddressForPlatform(platform, symbols[i].name);
    if (!*symbols[i].slot) {
      return false;
    }
  }
  return true;
}

static const char *result_name(ClResult result) {
#define CASE(name, value)                                                                          \
  case name:                                                                                       \
    return #name;
  switch (result) {
    OPENCL_RESULTS(CASE)
  default:
    return "an error";
  }
#undef CASE
}

gpucc_status opencl_check(const char *call, ClResult result) {
  if (result == CL_SUCCESS) {
    return GPUCC_OK;
  }
  error_set("%s gives %s (OpenCL error %d)", call, result_name(result), result);
  switch (result) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY:
    return GPUCC_ERROR_OUT_OF_MEMORY;
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_GLOBAL_WORK_SIZE:
    return GPUCC_ERROR_LAUNCH_SIZE;
  case CL_MEM_COPY_OVERLAP:
    return GPUCC_ERROR_INVALID_VALUE;
  default:
    return GPUCC_ERROR_SYSTEM;
  }
}
