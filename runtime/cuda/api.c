// Opens the CUDA driver's library.
#include "runtime/cuda/api.h"

#include "runtime/error.h"

#include <dlfcn.h>

static const char LIBRARY[] = "libcuda.so.1";

CudaApi cuda;

gpucc_status cuda_open(void) {
  void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "no NVIDIA driver: %s", dlerror());
  }

#define SYMBOL(name, ...) {#name, (void **)&cuda.name},
  const struct {
    const char *name;
    void **slot;
  } symbols[] = {CUDA_FUNCTIONS(SYMBOL)};
#undef SYMBOL
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
    *symbols[i].slot = dlsym(library, symbols[i].name);
    if (!*symbols[i].slot) {
      return FAIL(GPUCC_ERROR_NO_DEVICE, "%s is too old: it lacks %s", LIBRARY, symbols[i].name);
    }
  }

  CudaResult result = cuda.cuInit(0);
  if (result != CUDA_SUCCESS) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "the NVIDIA driver did not start: %s (CUDA error %u)",
                cuda_result_text(result), result);
  }
  return GPUCC_OK;
}

const char *cuda_result_text(CudaResult result) {
  const char *text = NULL;
  return cuda.cuGetErrorString(result, &text) == CUDA_SUCCESS && text ? text : "an unknown error";
}
